#pragma once

#include "core/fast/bursts.hpp"

namespace chiplane::fast {

/// The whole cycles, at least one, that `work` takes at `speed`.
inline Cycles cycles_for(double work, double speed) {
  return static_cast<Cycles>(std::max(0.0, work / speed - kNegligible)) + 1;
}

/// One SRAM port, working through its bursts at whatever speed the banks allow.
class Lane {
 public:
  /// Refers to `bursts` until they are done.
  void begin(const Bursts& bursts, const Bursts::Section& section) {
    later_ = section.cycles;
    go_on_with(bursts.of(section));
  }

  bool done() const { return bursts_.empty(); }
  const Burst& burst() const { return bursts_.front(); }
  double speed() const { return speed_; }
  /// The accesses that it has yet to make.
  double work() const { return left_ + later_; }

  /// Takes what it can of its banks, up to `most` accesses a cycle.
  void compete(Arbiter& arbiter, double most = 1) {
    if (!done()) {
      // An access that wants a disputed bank waits for a free cycle, and any other takes one.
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
