#pragma once

#include "import/onnx/flow/dataflow.hpp"

namespace chiplane::onnx_import {

/// Turns the needed tensors of a linked dataflow into layers. `batch` replaces the file's own.
Model lower(const Dataflow& flow, const std::string& name, std::optional<Count> batch);

}  // namespace chiplane::onnx_import
