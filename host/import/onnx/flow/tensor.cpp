#include "import/onnx/flow/tensor.hpp"

#include <algorithm>
#include <utility>

#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {

Refs Tensor::activations() const {
  Refs found = operands;
  std::erase_if(found, [](Ref operand) { return operand->is_constant(); });
  return found;
}

Count Tensor::constant_elements() const {
  Count total = 0;
  for (const Ref operand : operands) {
    total += operand->is_constant() ? operand->elements() : 0;
  }
  return total;
}

const Numbers* Tensor::known() const {
  if (load) {
    numbers = std::exchange(load, nullptr)();
  }
  return numbers ? &*numbers : nullptr;
}

std::optional<double> Tensor::scalar() const {
  return elements() == 1 && known() != nullptr ? std::optional(known()->front()) : std::nullopt;
}

double Tensor::at(const Dims& index) const {
  Count offset = 0;
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    const Count position = dims[axis] == 1 ? 0 : index[index.size() - rank() + axis];
    if (position < 0 || position >= dims[axis]) {
      refuse("the index {} is outside a constant of shape {}", shown(index), shown(dims));
    }
    offset = offset * dims[axis] + position;
  }
  return (*known())[offset];
}

}  // namespace chiplane::onnx_import
