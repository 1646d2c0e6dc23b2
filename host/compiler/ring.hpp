#pragma once

#include <utility>

#include "compiler/box.hpp"

namespace chiplane {

/// Hands out the places of a range in turn. Places of one size never overlap their neighbours.
/// Waits keep a place from being reused too early.
class Ring {
 public:
  Bytes take(const Range& range, Bytes bytes) {
    make_way(range, bytes);
    return std::exchange(next_, next_ + bytes);
  }

  /// Starts over unless the next `bytes` lie in the range.
  void make_way(const Range& range, Bytes bytes) {
    if (next_ < range.first || next_ + bytes > range.end()) {
      next_ = range.first;
    }
  }

 private:
  Bytes next_ = 0;
};

}  // namespace chiplane
