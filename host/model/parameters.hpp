#pragma once

#include "spec/units.hpp"

namespace chiplane {

/// Multiplication by multiplier / 2^shift, rounded half to even.
struct Rescale {
  std::int32_t multiplier = 1;  // below 2^24
  int shift = 0;                // at most 62
};

/// The numbers of one layer. Tensors are unsigned bytes, and a byte stands for its distance from
/// its tensor's zero point. A layer first makes a 32-bit sum for each output:
///
///   conv, dense:  bias + the sum of input x weight
///   the others:   gain x input; summed by add and avgpool, the largest by maxpool
///
/// Then it scales a negative sum by `slope`, rescales, adds `zero`, and clamps to [low, high].
struct LayerParameters {
  static constexpr std::int32_t kUnitSlope = 1 << 16;

  ByteString weights;  // [output channel][kernel y][kernel x][input channel of the group]
  ByteString weight_zeros;
  std::vector<std::int32_t> biases;
  std::vector<std::int32_t> gains;  // one for each input

  std::vector<Rescale> rescales;  // one for each output channel if there are weights; else one
  std::int32_t slope = kUnitSlope;
  std::uint8_t zero = 0;
  std::uint8_t low = 0;
  std::uint8_t high = 255;
};

/// For each layer of a model. An input's entry gives only its zero point.
using Parameters = std::vector<LayerParameters>;

}  // namespace chiplane
