#pragma once

#include "import/onnx/dimensions.hpp"
#include "import/onnx/ops/operators.hpp"

namespace chiplane::onnx_import {

/// Sets the call's outputs to what the host returns for `node` after `time`. Their shapes come from
/// the operator's handler if it has one, or else from the file, or else from the first input.
void run_on_host(Call& call, const onnx::NodeProto& node, Seconds time,
                 const Dimensions& dimensions);

}  // namespace chiplane::onnx_import
