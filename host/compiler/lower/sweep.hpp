#pragma once

#include <bit>
#include <vector>

#include "compiler/box.hpp"
#include "generated/isa.hpp"

// The vector unit's work for layers that are timed but not computed. A sweep goes through rows of
// output, and makes each piece of them with a fixed series of instructions.
namespace chiplane {

/// One instruction over every vector of a piece.
struct Pass {
  isa::Word op = isa::kVectorSum;
  Count taps = 1;
  /// Reduces each row to one value: across its vectors, and then across the lanes.
  bool folds = false;

  bool operator==(const Pass&) const = default;
};

/// How a sweep consumes an operand: in order, and from its start again when it runs out.
struct Feed {
  Bytes bytes = 0;
  double rate = 1;  // bytes read for each that is swept
  /// Its true order is another, so the sweep needs all of it from first to last.
  bool scattered = false;

  /// An operand that every piece reads whole.
  static Feed whole(Bytes bytes) { return {bytes, real(bytes)}; }

  /// The bytes read for `swept`.
  Range under(const Range& swept) const;
  bool operator==(const Feed&) const = default;
};

struct Sweep {
  std::vector<Pass> passes;
  std::array<Feed, 2> inputs;
  Feed constants;
  /// Each row is an instruction, which copies from the constants at an offset that it reads.
  bool indirect = false;

  bool folds() const;
  bool operator==(const Sweep&) const = default;
};

/// How often `count` must be halved to reach one.
inline Count halvings(Count count) {
  return static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

/// A pass over `rows` of `channels`, without its addresses, on a unit with `lanes`.
isa::Vector loops_of(const Pass& pass, Count rows, Count channels, Count lanes);

}  // namespace chiplane
