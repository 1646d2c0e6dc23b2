#include "import/onnx/limits.hpp"

#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {

void Allowance::spend(Count amount) {
  spent_ += amount;
  if (spent_ > limit_) {
    refuse("the model is too large: it has more than {} {}", limit_, unit_);
  }
}

}  // namespace chiplane::onnx_import
