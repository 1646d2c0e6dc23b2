#pragma once

#include "generated/isa.hpp"
#include "spec/units.hpp"

namespace chiplane::bench {

/// The fraction multiplier / 2^shift.
struct Scale {
  Count multiplier = 1;
  Count shift = 0;

  static Scale unpack(isa::Word word) { return {word & 0xff'ffff, word >> 24}; }
  isa::Word pack() const { return static_cast<isa::Word>(shift << 24 | multiplier); }
};

/// The byte that the output stage makes of a sum, which it holds in 32 bits.
std::uint8_t requantise(Count sum, Scale scale, const isa::Activation& activation);

/// Byte `index` of a two's complement number.
inline std::uint8_t byte_of(Count value, Count index) {
  return static_cast<std::uint8_t>(value >> 8 * index);
}

}  // namespace chiplane::bench
