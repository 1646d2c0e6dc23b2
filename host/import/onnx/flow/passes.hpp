#pragma once

#include "import/onnx/flow/dataflow.hpp"

namespace chiplane::onnx_import {

// Each pass takes a linked dataflow, and leaves it linked.

/// Replaces tensors that together compute one well-known function of one tensor: an activation, a
/// normalisation or a softmax. They are recognised by their results, however they are spelt.
void fuse_patterns(Dataflow& flow);

/// Moves a Pad into the window of the convolution or pool that alone reads it.
void fold_padding(Dataflow& flow);

}  // namespace chiplane::onnx_import
