#pragma once

#include <span>

#include "spec/units.hpp"

namespace chiplane {

/// A checksum of a tensor that does not depend on the order or the pieces in which its elements
/// are added. Any one wrong, missing or repeated element changes it.
struct Signature {
  std::uint64_t sum = 0;

  /// Adds `values` as the elements from index `first` on.
  void add(Count first, std::span<const std::uint8_t> values) {
    constexpr std::uint64_t kOdd = 0x9e37'79b9'7f4a'7c15;
    std::uint64_t place = static_cast<std::uint64_t>(first) * kOdd;
    for (const std::uint8_t value : values) {
      place += kOdd;
      sum += ((place ^ place >> 29) * kOdd | 1) * (value + 1U);
    }
  }

  bool operator==(const Signature&) const = default;
};

}  // namespace chiplane
