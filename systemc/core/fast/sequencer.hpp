#pragma once

#include "core/core.hpp"

namespace chiplane::fast {

/// Says when each queue's next instruction begins, by the rules of the RTL's sequencer. An
/// instruction begins in the cycle after its start, as a `Span` does.
class Sequencer {
 public:
  explicit Sequencer(const CoreSetup& setup);

  /// `kNever` while the instruction waits for a retirement that is not yet in sight.
  Cycles next_begin(Queue queue) const { return heads_[queue].begin; }
  /// Begins the queue's next instruction, and returns its number in the run.
  Count begin(Queue queue);
  /// The queue's oldest instruction will have retired at `end`.
  void retire(Queue queue, Cycles end);

  const PerQueue<std::vector<Span>>& spans() const { return spans_; }

 private:
  struct Head {
    PerQueue<Count> needs;  // retirements of each queue, its own included
    Cycles begin = kNever;
    bool waiting = false;
  };

  void fetch(Queue queue);
  void try_to_schedule(Queue queue);

  const CoreSetup& setup_;
  const Program& program_;
  PerQueue<Head> heads_;
  PerQueue<Count> retired_;
  PerQueue<std::vector<Span>> spans_;
};

}  // namespace chiplane::fast
