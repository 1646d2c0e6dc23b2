#pragma once

#include "compiler/lower/kernel.hpp"

namespace chiplane {

/// One axis of a window.
struct Reach {
  Count kernel;
  Count stride;
  Count dilation;
  Count pad;
  Count scale;
  Count size;  // of the input

  /// What lies under `outputs`. If that is all padding, one unread input stands in for it.
  Range under(const Range& outputs) const {
    const Count first = std::clamp(outputs.first / scale * stride - pad, Count{0}, size - 1);
    const Count last = (outputs.end() - 1) / scale * stride - pad + (kernel - 1) * dilation;
    return {first, std::clamp(last, first, size - 1) - first + 1};
  }

  Count most_under(Count outputs) const {
    return std::min(size, ceil_div(outputs - 1, scale) * stride + (kernel - 1) * dilation + 1);
  }
};

inline Reach reach(const Kernel& kernel, Count Pair::*axis, const Range& input) {
  const Window& window = kernel.window;
  return {window.kernel.*axis,     window.stride.*axis, window.dilation.*axis,
          window.pad_before.*axis, kernel.scale.*axis,  input.count};
}

}  // namespace chiplane
