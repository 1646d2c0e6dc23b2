#pragma once

#include <algorithm>
#include <array>

#include "spec/units.hpp"

namespace chiplane {

/// Bytes of a memory in the order in which they travel: runs of `run` bytes, repeated on up to
/// three levels, innermost first. It describes a box cut from a tensor.
struct Region {
  struct Level {
    Count count = 1;
    Bytes step = 0;

    bool operator==(const Level&) const = default;
  };

  Bytes address = 0;
  Bytes run = 0;
  std::array<Level, 3> levels{};

  bool operator==(const Region&) const = default;

  Bytes bytes() const { return run * levels[0].count * levels[1].count * levels[2].count; }
  /// One past the highest address.
  Bytes end() const { return address_of(bytes() - 1) + 1; }

  /// Where the byte that travels at `offset` lies.
  Bytes address_of(Bytes offset) const {
    Bytes found = address + offset % run;
    Count rest = offset / run;
    for (const Level& level : levels) {
      found += rest % level.count * level.step;
      rest /= level.count;
    }
    return found;
  }

  /// Calls `visit(address, done, length)` for each contiguous piece of `length` bytes from `offset`
  /// on, where `done` counts the bytes before the piece.
  template <class Visit>
  void for_each_piece(Bytes offset, Bytes length, Visit visit) const {
    for (Bytes done = 0; done < length;) {
      const Bytes piece = std::min(length - done, run - (offset + done) % run);
      visit(address_of(offset + done), done, piece);
      done += piece;
    }
  }
};

}  // namespace chiplane
