#include "verifier/byte_set.hpp"

#include <algorithm>

namespace chiplane::verifier {

void ByteSet::add(const Extent& span) {
  Bytes first = span.first;
  auto range = ranges_.lower_bound(first);
  for (; range != ranges_.end() && range->first < span.end; range = ranges_.erase(range)) {
    first = std::min(first, range->second);
  }
  if (range != ranges_.end() && range->second <= span.end) {
    range->second = std::min(first, range->second);
  } else {
    ranges_.emplace_hint(range, span.end, first);
  }
}

Extent ByteSet::first_inside(const Extent& span) const {
  const auto range = ranges_.upper_bound(span.first);
  return range == ranges_.end()
             ? Extent{}
             : Extent{std::max(span.first, range->second), std::min(span.end, range->first)};
}

Extent ByteSet::first_outside(const Extent& span) const {
  Extent gap{span.first, span.end};
  auto range = ranges_.upper_bound(gap.first);
  if (range != ranges_.end() && range->second <= gap.first) {
    gap.first = (range++)->first;
  }
  if (range != ranges_.end()) {
    gap.end = std::min(gap.end, range->second);
  }
  return gap;
}

}  // namespace chiplane::verifier
