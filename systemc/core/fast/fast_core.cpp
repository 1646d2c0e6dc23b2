#include "core/fast/fast_core.hpp"

#include <utility>

namespace chiplane::fast {

FastCore::FastCore(const sc_core::sc_module_name& name, const CoreSetup& setup)
    : Core(name, setup),
      sequencer_(this->setup()),
      sender_(Queue::Send, this->setup(), sequencer_, send),
      storer_(Queue::Store, this->setup(), sequencer_, to_dram),
      receiver_(Queue::Receive, this->setup(), sequencer_, receive),
      loader_(Queue::Load, this->setup(), sequencer_, from_dram),
      matrix_(Queue::Matrix, this->setup(), sequencer_),
      vector_(Queue::Vector, this->setup(), sequencer_) {}

Timeline FastCore::timeline() const {
  const Unit::Counters& matrix = matrix_.counters();
  const Unit::Counters& vector = vector_.counters();
  return {.spans = sequencer_.spans(),
          .counters = {.mac = matrix.mac,
                       .weight_wait = static_cast<Cycles>(matrix.weight_wait + kNegligible),
                       .bank_wait = static_cast<Cycles>(matrix.bank_wait + kNegligible),
                       .matrix_busy = matrix.busy,
                       .vector_busy = vector.busy,
                       .matrix_macs = matrix.macs,
                       .vector_macs = vector.macs}};
}

void FastCore::step(Cycles now) {
  while (true) {
    const Cycles outer = next_at_the_ports();
    const Cycles inner = std::min(matrix_.next_change(time_), vector_.next_change(time_));
    if (std::min(outer, inner) >= now + lookahead()) {
      // What the units do shows only when they retire, so until then it is worked out in arrears.
      const Cycles end = std::min(matrix_.earliest_end(time_), vector_.earliest_end(time_));
      wake_at(std::min(outer, std::max(inner, end)));
      return;
    }
    advance_to(std::min(outer, inner));
    settle();
  }
}

void FastCore::advance_to(Cycles time) {
  const Cycles cycles = time - std::exchange(time_, time);
  sender_.advance(cycles);
  storer_.advance(cycles);
  receiver_.advance(cycles);
  loader_.advance(cycles);
  matrix_.advance(cycles);
  vector_.advance(cycles);
}

void FastCore::settle() {
  for (const Queue queue : {Queue::Receive, Queue::Load}) {
    if (sequencer_.next_begin(queue) == time_) {
      request(queue, sequencer_.begin(queue));
    }
  }
  grant.flush(time_);
  sender_.settle(time_);
  storer_.settle(time_);
  receiver_.settle(time_);
  loader_.settle(time_);
  matrix_.settle(time_);
  vector_.settle(time_);

  // In the SRAM's order of priority.
  Arbiter reads;
  Arbiter writes;
  sender_.compete(reads);
  storer_.compete(reads);
  receiver_.compete(writes);
  loader_.compete(writes);
  matrix_.compete(reads, writes, time_);
  vector_.compete(reads, writes, time_);
}

Cycles FastCore::next_at_the_ports() const {
  return std::min({sequencer_.next_begin(), next_due(time_), sender_.next_change(time_),
                   storer_.next_change(time_), receiver_.next_change(time_),
                   loader_.next_change(time_)});
}

}  // namespace chiplane::fast
