#pragma once

#include "import/onnx/flow/dataflow.hpp"

namespace chiplane::onnx_import {

/// An export for one size of image holds that size in its constants. Refuses a node that, compared
/// with the `original` at the file's own size, has not followed `workload.input_size`.
void check_resized(const Dataflow& flow, const Dataflow& original);

}  // namespace chiplane::onnx_import
