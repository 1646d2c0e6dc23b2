#include "compiler/lower/sweep.hpp"

#include <cmath>

namespace chiplane {

Range Feed::under(const Range& swept) const {
  const double wanted = std::ceil(real(swept.count) * rate);
  if (wanted >= real(bytes)) {
    return {0, bytes};
  }
  const auto count = static_cast<Bytes>(wanted);
  const auto first = static_cast<Bytes>(std::fmod(real(swept.first) * rate, real(bytes)));
  return {std::min(first, bytes - count), count};
}

bool Sweep::folds() const { return std::ranges::any_of(passes, &Pass::folds); }

isa::Vector loops_of(const Pass& pass, Count rows, Count channels, Count lanes) {
  const auto word = [](Count value) { return static_cast<isa::Word>(value); };
  isa::Vector instruction{.op = pass.op,
                          .positions = {{1}, {1}, {word(rows)}},
                          .taps_y = {1},
                          .taps_x = {word(pass.taps)},
                          .channels = word(channels)};
  if (pass.folds) {
    // Each halving of the lanes is a window of two taps.
    const Count taps = ceil_div(channels, lanes) + 2 * halvings(std::min(channels, lanes));
    instruction.taps_x = {word(taps), word(lanes)};
    instruction.channels = 1;
  }
  return instruction;
}

}  // namespace chiplane
