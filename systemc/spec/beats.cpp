#include "spec/beats.hpp"

#include <numeric>

namespace chiplane {

Count Beats::of_packets(Bytes offset, Bytes payload, Count packets) const {
  if (packets == 1) {
    return of_packet(offset, payload);
  }
  // Runs and packets cut alike, so this steps by the longer. Their pattern soon repeats.
  const Bytes fine = std::min(runs_.run, payload);
  const Bytes coarse = std::max(runs_.run, payload);
  const auto walk = [&](Bytes first, Bytes end) {
    Count beats = 0;
    for (Bytes cut = 0; first < end; first = cut) {
      cut = std::min(end, round_up(first + 1, coarse));
      beats += between(first, cut, fine);
    }
    return beats;
  };
  const Bytes period = std::lcm(fine, coarse);
  const Bytes bytes = payload * packets;
  return (bytes < period ? 0 : bytes / period * walk(0, period)) +
         walk(offset, offset + bytes % period);
}

Count Beats::between(Bytes first, Bytes end, Bytes grid) const {
  const Bytes head = std::min(end, round_up(first, grid)) - first;
  const Bytes rest = end - first - head;
  return ceil_div(head, word_) + rest / grid * ceil_div(grid, word_) + ceil_div(rest % grid, word_);
}

}  // namespace chiplane
