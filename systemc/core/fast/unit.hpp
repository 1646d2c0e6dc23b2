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

  Queue queue() const { return queue_; }
  bool busy() const { return busy_; }

  /// Lets `cycles` pass until `now`, does what is due then, and takes its share of the banks.
  /// Returns when it next changes by itself.
  Cycles update(Cycles cycles, Cycles now, Arbiter& reads, Arbiter& writes);
  /// It cannot retire anything before this, whatever happens to its banks.
  Cycles earliest_end(Cycles now) const;

  const Counters& counters() const { return counters_; }

 private:
  void advance(Cycles cycles);
  void begin(Cycles now);
  void end_round(Cycles now);
  void compete(Arbiter& reads, Arbiter& writes, Cycles now);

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
