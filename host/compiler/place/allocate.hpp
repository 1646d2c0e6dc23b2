#pragma once

#include <optional>
#include <vector>

#include "compiler/box.hpp"

namespace chiplane {

/// A tensor that needs addresses of its own while it lives.
struct Allocation {
  Bytes bytes = 0;
  Range life;
  /// Other allocations, by index, that are used at the same time by another unit.
  std::vector<std::size_t> rivals;
  /// The weights that are read while it is.
  std::vector<Range> weights;
};

using Addresses = std::vector<std::optional<Bytes>>;

inline bool all_placed(const Addresses& addresses) {
  return std::find(addresses.begin(), addresses.end(), std::nullopt) == addresses.end();
}

/// Gives each allocation the lowest free address, largest first. One that would end
/// past `limit` gets none.
Addresses pack(const std::vector<Allocation>& allocations, Bytes limit);

/// Moves the `packed` allocations, which all have addresses, so that they lie below `limit`, and in
/// other banks than their rivals and their weights.
Addresses spread(const std::vector<Allocation>& allocations, const Addresses& packed, Bytes limit,
                 Bytes bank_bytes);

/// One past the highest address in use.
Bytes extent(const std::vector<Allocation>& allocations, const Addresses& addresses);

/// The share of the bytes of `range` that lie in a bank that `other` touches.
double bank_overlap(const Range& range, const Range& other, Bytes bank_bytes);

/// That a byte of `a` and a byte of `b`, drawn at random, lie in one bank.
double same_bank_chance(const Range& a, const Range& b, Bytes bank_bytes);

}  // namespace chiplane
