#include "model/requantise.hpp"

#include <algorithm>
#include <cstdlib>

namespace chiplane::bench {
namespace {

// By division of the magnitude, so as to share nothing with the RTL's adding and shifting.
Count round_half_to_even(Count numerator, Count denominator) {
  const auto [quotient, remainder] = std::div(std::abs(numerator), denominator);
  const Count rest = denominator - remainder;
  const bool up = remainder > rest || (remainder == rest && quotient % 2 == 1);
  return (numerator < 0 ? -1 : 1) * (quotient + (up ? 1 : 0));
}

}  // namespace

std::uint8_t requantise(Count sum, Scale scale, const isa::Activation& activation) {
  Count value = static_cast<std::int32_t>(sum);
  if (value < 0) {
    value = round_half_to_even(value * activation.slope, Count{1} << 16);
  }
  value = round_half_to_even(value * scale.multiplier, Count{1} << scale.shift) + activation.zero;
  return static_cast<std::uint8_t>(std::clamp<Count>(value, activation.low, activation.high));
}

}  // namespace chiplane::bench
