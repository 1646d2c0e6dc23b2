#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/fast/banks.hpp"

namespace chiplane::fast {

/// The banks that one access needs, and those that its result goes to.
struct Touch {
  Banks banks = 0;
  Banks target = 0;

  bool operator==(const Touch&) const = default;
};

/// Accesses in a row that touch the same banks, one a cycle if nothing holds them up.
struct Burst {
  double cycles = 0;
  Touch touch;
  double duty = 1;     // the share of them that really use the banks; the rest are padding
  double results = 0;  // for each access
};

/// Appends the items [first, end), each a burst like `each`, joining neighbours for which
/// `touch_of(item)` is the same. Addresses rise with the item, so bisection finds the joins.
template <class TouchOf>
void add_bursts(std::vector<Burst>& bursts, Count first, Count end, Burst each, TouchOf touch_of) {
  const double cycles = each.cycles;
  while (first < end) {
    each.touch = touch_of(first);
    Count same = first;
    for (Count other = end, probe = end - 1; probe > same; probe = (same + other) / 2) {
      (touch_of(probe) == each.touch ? same : other) = probe;
    }
    each.cycles = cycles * real(same + 1 - first);
    bursts.push_back(each);
    first = same + 1;
  }
}

/// The whole cycles, at least one, that `work` takes at `speed`.
inline Cycles cycles_for(double work, double speed) {
  return std::max<Cycles>(1, static_cast<Cycles>(std::ceil(work / speed - kNegligible)));
}

/// One SRAM port, working through its bursts at whatever speed the banks allow.
class Lane {
 public:
  /// Refers to `bursts` until they are done.
  void begin(std::span<const Burst> bursts) {
    later_ = 0;
    for (const Burst& each : bursts) {
      later_ += each.cycles;
    }
    go_on_with(bursts);
  }

  bool done() const { return bursts_.empty(); }
  const Burst& burst() const { return bursts_.front(); }
  double speed() const { return speed_; }
  /// The accesses that it has yet to make.
  double work() const { return left_ + later_; }

  /// Takes what it can of its banks, up to `most` accesses a cycle.
  void compete(Arbiter& arbiter, double most = 1) {
    if (!done()) {
      // Padding takes one cycle, and every other access waits for a free one.
      const double free = arbiter.free(burst().touch.banks);
      const double duty = burst().duty;
      speed_ = std::min(most, free == 1 ? 1 : free / (duty + (1 - duty) * free));
      arbiter.claim(burst().touch.banks, speed_ * duty);
    }
  }

  /// When its burst ends at the present speed.
  Cycles next_change(Cycles now) const {
    return speed_ > 0 ? now + cycles_for(left_, speed_) : kNever;
  }

  /// Lets time pass, up to the next change at most.
  void advance(Cycles cycles) { consume(speed_ * real(cycles)); }
  void consume(double accesses) {
    left_ -= accesses;
    if (!done() && left_ < kNegligible) {
      go_on_with(bursts_.subspan(1));
    }
  }

 private:
  void go_on_with(std::span<const Burst> bursts) {
    bursts_ = bursts;
    left_ = done() ? 0 : burst().cycles;
    later_ -= left_;
    speed_ = 0;
  }

  std::span<const Burst> bursts_;
  double left_ = 0;   // of this burst
  double later_ = 0;  // in those after it
  double speed_ = 0;
};

}  // namespace chiplane::fast
