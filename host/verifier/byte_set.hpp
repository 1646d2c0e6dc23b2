#pragma once

#include <map>

#include "verifier/extent.hpp"

namespace chiplane::verifier {

/// A set of addresses. It takes an extent to be all from its first byte to its last.
class ByteSet {
 public:
  void add(const Extent& span);

  /// The lowest run of `span` that is in the set, or that is not. Either may be empty.
  Extent first_inside(const Extent& span) const;
  Extent first_outside(const Extent& span) const;

  /// The first address of each range, by its end. No two ranges touch.
  const std::map<Bytes, Bytes>& ranges() const { return ranges_; }

 private:
  std::map<Bytes, Bytes> ranges_;
};

}  // namespace chiplane::verifier
