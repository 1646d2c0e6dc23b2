#pragma once

#include <optional>

#include "import/onnx/flow/tensor.hpp"

namespace chiplane::onnx_import {

/// Whether `recognise` can work out the tensor's elements from those of its operands.
bool can_probe(const Tensor& tensor);

/// Runs a few numbers through `steps`, which are in order and depend on `root` alone. If the last
/// then holds a well-known function of them, returns the one tensor that can replace them all.
std::optional<Tensor> recognise(Ref root, const Refs& steps);

}  // namespace chiplane::onnx_import
