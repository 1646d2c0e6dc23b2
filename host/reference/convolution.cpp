#include "reference/convolution.hpp"

#include <algorithm>
#include <array>

#if defined(__x86_64__) && !defined(__clang__)
#define CHIPLANE_WIDEST_VECTORS [[gnu::target_clones("avx2", "default")]]
#else
#define CHIPLANE_WIDEST_VECTORS
#endif

namespace chiplane::reference {
namespace {

// Operands are centred and widened beforehand, which lets the compiler use 16-bit dot products.
using Centred = std::vector<std::int16_t>;

constexpr Count kPixelsAtOnce = 8;
using PixelSums = std::array<std::int32_t, kPixelsAtOnce>;

/// One filter's dot product with each of several patches, which share its loads.
CHIPLANE_WIDEST_VECTORS PixelSums dot(const std::int16_t* filter, const std::int16_t* patches,
                                      Count length) {
  PixelSums sums{};
  for (Count index = 0; index < length; ++index) {
    for (Count pixel = 0; pixel < kPixelsAtOnce; ++pixel) {
      sums[pixel] += filter[index] * patches[pixel * length + index];
    }
  }
  return sums;
}

Centred centre_filters(const LayerParameters& numbers, Count length) {
  Centred filters(numbers.weights.size());
  for (Count channel = 0; channel < std::ssize(numbers.weight_zeros); ++channel) {
    const auto first = numbers.weights.begin() + channel * length;
    std::transform(first, first + length, filters.begin() + channel * length,
                   [zero = numbers.weight_zeros[channel]](int weight) { return weight - zero; });
  }
  return filters;
}

}  // namespace

Sums convolve(const Layer& layer, const LayerParameters& numbers, const Shape& shape,
              const ByteString& input, int input_zero) {
  const Shape& out = layer.shape;
  const Count group_inputs = shape.channels / layer.groups;
  const Count group_outputs = out.channels / layer.groups;
  const Count length = layer.window.kernel.area() * group_inputs;
  const Count pixels = out.positions();
  const Centred filters = centre_filters(numbers, length);

  Sums sums(out.elements());
  Centred patches(kPixelsAtOnce * length);
  for (Count first = 0; first < pixels; first += kPixelsAtOnce) {
    const Count count = std::min(kPixelsAtOnce, pixels - first);
    for (Count group = 0; group < layer.groups; ++group) {
      std::fill(patches.begin(), patches.end(), 0);
      for (Count pixel = 0; pixel < count; ++pixel) {
        for_each_tap(layer, shape, first + pixel, [&](Count tap, Count source) {
          const auto from = input.begin() + source * shape.channels + group * group_inputs;
          std::transform(from, from + group_inputs,
                         patches.begin() + pixel * length + tap * group_inputs,
                         [input_zero](int value) { return value - input_zero; });
        });
      }
      for (Count channel = group * group_outputs; channel < (group + 1) * group_outputs;
           ++channel) {
        const PixelSums found = dot(&filters[channel * length], patches.data(), length);
        for (Count pixel = 0; pixel < count; ++pixel) {
          sums[(first + pixel) * out.channels + channel] = found[pixel];
        }
      }
    }
  }
  return sums;
}

}  // namespace chiplane::reference
