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
  Cycles due = next_due(transfers_.time);
  while (true) {
    const auto begins = [&](auto... queues) {
      return std::min({sequencer_.next_begin(queues)...});
    };
    const Cycles outer = std::min(
        {due, transfers_.change, begins(Queue::Send, Queue::Receive, Queue::Load, Queue::Store)});
    const Cycles unit_begins = begins(Queue::Matrix, Queue::Vector);
    const Cycles next = std::min({outer, unit_begins, units_.change});
    if (next >= now + lookahead()) {
      // What the units do shows only when they retire, so until then it is worked out in arrears.
      const Cycles end =
          std::min(matrix_.earliest_end(units_.time), vector_.earliest_end(units_.time));
      wake_at(std::min({outer, unit_begins, std::max(units_.change, end)}));
      return;
    }
    if (next == outer) {
      update_transfers(next);
      due = next_due(next);
    }
    update_units(next);
  }
}

void FastCore::update_transfers(Cycles time) {
  const Cycles cycles = time - std::exchange(transfers_.time, time);
  for (const Queue queue : {Queue::Receive, Queue::Load}) {
    if (sequencer_.next_begin(queue) == time) {
      request(queue, sequencer_.begin(queue));
    }
  }
  grant.flush(time);

  const auto update = [&](auto& dma, Arbiter& arbiter) {
    dma.advance(cycles);
    dma.settle(time);
    dma.compete(arbiter);
    transfers_.change = std::min(transfers_.change, dma.next_change(time));
  };
  transfers_.change = kNever;
  transfer_reads_.clear();
  transfer_writes_.clear();
  update(sender_, transfer_reads_);
  update(storer_, transfer_reads_);
  update(receiver_, transfer_writes_);
  update(loader_, transfer_writes_);
}

void FastCore::update_units(Cycles time) {
  const Cycles cycles = time - std::exchange(units_.time, time);
  Arbiter reads = transfer_reads_;
  Arbiter writes = transfer_writes_;
  units_.change = kNever;
  for (Unit* unit : {&matrix_, &vector_}) {
    if (unit->busy() || sequencer_.next_begin(unit->queue()) == time) {
      units_.change = std::min(units_.change, unit->update(cycles, time, reads, writes));
    }
  }
}

}  // namespace chiplane::fast
