#pragma once

#include "core/fast/result_queue.hpp"
#include "core/fast/schedule.hpp"
#include "core/fast/sequencer.hpp"

namespace chiplane::fast {

/// The matrix unit or the vector unit: it takes each instruction through its schedule.
class Unit {
 public:
  struct Counters {
    Cycles busy = 0;
    Cycles mac = 0;
    double weight_wait = 0;
    double bank_wait = 0;
    Count macs = 0;
  };

  Unit(Queue queue, const CoreSetup& setup, Sequencer& sequencer);

  /// Does what is due at `now`: begins an instruction or a round, or retires.
  void settle(Cycles now);
  void compete(Arbiter& reads, Arbiter& writes, Cycles now);
  Cycles next_change(Cycles now) const;
  /// It cannot retire anything before this, whatever happens to its banks.
  Cycles earliest_end(Cycles now) const;
  void advance(Cycles cycles);

  const Counters& counters() const { return counters_; }

 private:
  void begin(Cycles now);
  void begin_round();

  Queue queue_;
  const Program& program_;
  Sequencer& sequencer_;
  Planning planning_;
  Schedule schedule_;
  Lane loader_;
  Lane stream_;
  ResultQueue results_;

  bool busy_ = false;
  std::size_t rounds_begun_ = 0;
  Cycles began_ = 0;
  Cycles drained_ = kNever;  // once every read is made, when the pipeline is empty
  Counters counters_;
};

}  // namespace chiplane::fast
