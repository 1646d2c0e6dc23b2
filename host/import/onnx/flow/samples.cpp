#include "import/onnx/flow/samples.hpp"

namespace chiplane::onnx_import {
namespace {

/// The elements from one sample to the next, in ONNX's order. None once they are mixed.
using SampleStep = std::optional<Count>;

Count step_along(const Dims& dims, std::size_t axis) {
  return product(dims, axis + 1, dims.size());
}

SampleStep leading_step(const Tensor& tensor, Count samples) {
  return tensor.rank() > 0 && tensor.dims[0] % samples == 0
             ? SampleStep(tensor.elements() / samples)
             : std::nullopt;
}

/// The axis of `tensor` that an axis of its operand becomes, unless it works along that axis.
std::optional<std::size_t> passed_axis(const Tensor& tensor, Ref operand, std::size_t axis) {
  using enum Kind;
  if (tensor.kind == Transpose) {
    return inverse(tensor.axes)[axis];
  }
  if (tensor.kind == Pointwise) {
    return axis + tensor.rank() - operand->rank();
  }
  const bool only_first = tensor.has_weights() || tensor.kind == MatMul || tensor.kind == MaxPool ||
                          tensor.kind == AvgPool;
  const bool is_passed = (axis == 0 || !only_first) && !has_axis(tensor.axes, axis) &&
                         axis < tensor.rank() && tensor.dims[axis] == operand->dims[axis];
  return is_passed ? std::optional(axis) : std::nullopt;
}

SampleStep step_from(const Tensor& tensor, Ref operand, Count step, Count samples) {
  if (tensor.kind == Kind::Reshape || tensor.kind == Kind::Same) {
    return step;
  }
  for (std::size_t axis = 0; axis < operand->rank(); ++axis) {
    const Count inner = step_along(operand->dims, axis);
    if (step % inner == 0 && inner * operand->dims[axis] % (step * samples) == 0) {
      const auto passed = passed_axis(tensor, operand, axis);
      return passed ? SampleStep(step / inner * step_along(tensor.dims, *passed)) : std::nullopt;
    }
  }
  return std::nullopt;
}

SampleStep step_of(const Tensor& tensor, const Dims& steps, Count samples) {
  // The host and an unfolded volume keep no axis, but both have the samples first.
  if (tensor.kind == Kind::Input || tensor.kind == Kind::Host || tensor.function == "unfold") {
    return leading_step(tensor, samples);
  }
  SampleStep agreed;
  for (const Ref operand : tensor.activations()) {
    const SampleStep step = step_from(tensor, operand, steps[operand->id], samples);
    if (!step || (agreed && agreed != step)) {
      return std::nullopt;
    }
    agreed = step;
  }
  return agreed;
}

}  // namespace

bool keeps_samples_apart(const Dataflow& flow) {
  Dims steps(flow.tensors().size());
  for (const Tensor& tensor : flow.tensors()) {
    if (flow.batch > 1 && tensor.is_needed() && !tensor.is_constant()) {
      const SampleStep step = step_of(tensor, steps, flow.batch);
      if (!step) {
        return false;
      }
      steps[tensor.id] = *step;
    }
  }
  return true;
}

}  // namespace chiplane::onnx_import
