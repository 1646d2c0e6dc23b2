#include "stimulus/constants.hpp"

#include <bit>
#include <cmath>

namespace chiplane::bench {

Scale random_scale(Random& random, Count spread) {
  // The spread comes out between 16 and 64.
  return {.multiplier = random.between(1 << 23, (1 << 24) - 1),
          .shift = 18 + static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(spread)))};
}

int random_zero(Random& random) {
  return random.one_in(8) ? random.pick({0, 255, random.between(0, 255)})
                          : random.between(112, 144);
}

isa::Activation random_activation(Random& random) {
  constexpr int kOne = 1 << 16;
  const bool clamps = random.one_in(4);
  return {.slope = random.pick({kOne, kOne, 0, kOne / 2, random.between(1, kOne)}),
          .zero = random_zero(random),
          .low = clamps ? random.between(0, 128) : 0,
          .high = clamps ? random.between(128, 255) : 255};
}

ByteString random_records(Random& random, Count lanes, Count spread) {
  ByteString planes(isa::kRecordBytes * lanes);
  for (Count lane = 0; lane < lanes; ++lane) {
    const Count bias = random.between(-spread, spread);
    const Count scale = random_scale(random, spread).pack();
    for (Count byte = 0; byte < 4; ++byte) {
      planes[byte * lanes + lane] = byte_of(bias, byte);
      planes[(4 + byte) * lanes + lane] = byte_of(scale, byte);
    }
    planes[8 * lanes + lane] = static_cast<std::uint8_t>(random_zero(random));
  }
  return planes;
}

Count spread_of_products(Count terms) {
  constexpr double kOneProduct = 74 * 74;
  return std::llround(kOneProduct * std::sqrt(terms));
}

}  // namespace chiplane::bench
