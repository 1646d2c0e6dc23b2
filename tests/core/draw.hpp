#pragma once

#include <algorithm>
#include <random>

#include "spec/units.hpp"

namespace chiplane {

/// Random choices that depend on the seed alone.
class Draw {
 public:
  explicit Draw(int seed) : bits_(static_cast<std::uint32_t>(seed)) {}

  /// From `low` to `high`, both included.
  int between(Count low, Count high) {
    return static_cast<int>(low + static_cast<Count>(bits_()) % (high - low + 1));
  }
  int among(std::initializer_list<int> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }
  ByteString bytes(Bytes count) {
    ByteString bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(bits_()); });
    return bytes;
  }

 private:
  std::mt19937 bits_;
};

}  // namespace chiplane
