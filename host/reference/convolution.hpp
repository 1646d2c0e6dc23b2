#pragma once

#include "reference/reference.hpp"

namespace chiplane::reference {

/// The sums of a conv or a dense layer, which is a conv with a 1 x 1 window.
Sums convolve(const Layer& layer, const LayerParameters& numbers, const Shape& shape,
              const ByteString& input, int input_zero);

/// Calls `visit(tap, source)` for each tap of the window at output `pixel` that is not padding,
/// with the index of the input pixel under it.
template <class Visit>
void for_each_tap(const Layer& layer, const Shape& input, Count pixel, Visit visit) {
  const Window& window = layer.window;
  const Count x = pixel % layer.shape.width;
  const Count y = pixel / layer.shape.width % layer.shape.height;
  const Count plane = pixel / layer.shape.width / layer.shape.height;
  for (Count tap_y = 0; tap_y < window.kernel.y; ++tap_y) {
    const Count row = y * window.stride.y + tap_y * window.dilation.y - window.pad_before.y;
    for (Count tap_x = 0; tap_x < window.kernel.x; ++tap_x) {
      const Count col = x * window.stride.x + tap_x * window.dilation.x - window.pad_before.x;
      if (row >= 0 && row < input.height && col >= 0 && col < input.width) {
        visit(tap_y * window.kernel.x + tap_x, (plane * input.height + row) * input.width + col);
      }
    }
  }
}

}  // namespace chiplane::reference
