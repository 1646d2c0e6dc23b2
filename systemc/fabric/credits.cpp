#include "fabric/credits.hpp"

namespace chiplane {
namespace {

/// Item `index` of `count` that are evenly spaced from `first` to `last`.
Cycles evenly(Cycles first, Cycles last, Count index, Count count) {
  return index == 0
             ? first
             : first + static_cast<Cycles>(real(last - first) * real(index) / real(count - 1));
}

}  // namespace

Cycles Credits::due(Count count, Cycles time) {
  for (; !returning_.empty() && returning_.front().end <= time; returning_.pop()) {
    in_hand_ += returning_.front().count;
  }
  Count lacking = count - in_hand_;
  if (lacking <= 0) {
    return time;
  }
  for (const Batch& batch : returning_) {
    if (batch.freed.first > time) {
      break;
    }
    if (lacking <= batch.count) {
      return std::max(time, time_of(batch, lacking - 1));
    }
    lacking -= batch.count;
  }
  return kNever;
}

Cycles Credits::next_word(Cycles time) const {
  const auto next = std::ranges::partition_point(
      returning_, [&](const Batch& batch) { return batch.freed.first <= time; });
  return next == returning_.end() ? kNever : next->freed.first;
}

Cycles Credits::spend(Count packets, Cycles time) {
  const Cycles known = due(packets, time);
  in_hand_ -= packets;
  return known != kNever ? known : time + (packets - 1) / window_ * round_;
}

void Credits::give_back(Count count, const Passage& freed) {
  Batch batch{.number = returned_, .count = count, .freed = freed, .window_end = freed.first};
  returned_ += count;

  if (!returning_.empty() && std::prev(returning_.end())->freed.first > freed.first) {
    in_order_from_ = batch.number;
  }

  // While credits come back in order, a packet travels on that of the packet one window before it.
  const Count in_window = std::min(count, window_);
  const Count reused = batch.number + in_window - 1 - window_;
  while (!reused_.empty() && reused_.front().number + reused_.front().count <= reused) {
    reused_.pop();
  }
  if (count > 1) {
    round_ = freed.each;
    batch.window_end = evenly(freed.first, freed.last, in_window - 1, count);
    if (reused >= in_order_from_) {
      const Batch& before = reused_.front();
      batch.window_end =
          std::max(batch.window_end, time_of(before, reused - before.number) + round_);
    }
  }
  batch.end = time_of(batch, count - 1);

  reused_.push(batch);
  returning_.insert(
      std::ranges::partition_point(
          returning_, [&](const Batch& one) { return one.freed.first <= freed.first; }),
      batch);
}

Cycles Credits::time_of(const Batch& batch, Count index) const {
  const auto& [first, last, round] = batch.freed;
  if (index == 0) {
    return first;
  }
  const Count rounds = index < window_ ? 0 : index / window_;
  const Cycles in_window =
      evenly(first, batch.window_end, index - rounds * window_, std::min(batch.count, window_));
  return std::max(evenly(first, last, index, batch.count), in_window + rounds * round);
}

}  // namespace chiplane
