#pragma once

#include "import/onnx/flow/dataflow.hpp"

namespace chiplane::onnx_import {

/// Whether each needed tensor has a separate part for each of the `batch` entries of the inputs'
/// first axis, wherever views have moved that axis. The dataflow must be linked.
bool keeps_samples_apart(const Dataflow& flow);

}  // namespace chiplane::onnx_import
