#include "core/rtl_core.hpp"

#include <fmt/format.h>

#include "spec/core_shape.hpp"
#include "spec/error.hpp"
#include "spec/timing.hpp"

namespace chiplane {
namespace {

// Bank conflicts can stretch an instruction a few times over, and nothing else can.
Cycles patience_for(const Program& program, const ArraySpec& array) {
  Cycles longest = 0;
  for (const Queue queue : kQueues) {
    for (Count number = 0; number < program.size(queue); ++number) {
      longest = std::max(longest, nominal_cycles(program, queue, number, array));
    }
  }
  return 16 * longest + 10'000;
}

}  // namespace

RtlCore::RtlCore(const sc_core::sc_module_name& name, const Setup& setup)
    : Node(name),
      setup_(setup),
      program_(setup.job.programs[setup.chip]),
      core_(setup.library, setup.system.chip, setup.job.data->chips[setup.chip].sram),
      lookahead_(setup.control.lockstep ? 1 : port_latency(setup.system.chip)),
      patience_(patience_for(program_, setup.system.chip.array)) {
  for (const Queue queue : kQueues) {
    hungry_queues_ |= program_.size(queue) > 0 ? VerilatedCore::mask(queue) : 0;
  }
  if (setup.control.waves && setup.control.waves->chip == setup.chip) {
    core_.record(*setup.control.waves);
  }
}

Timeline RtlCore::timeline() const { return {.spans = spans_, .counters = core_.counters()}; }

void RtlCore::step(Cycles now) {
  // The wake that ends a pause comes exactly when something is due, so no cycle is missed.
  pause_until(now);
  while (cycle_ < now + lookahead_) {
    exchange();
    if (core_.needs_tick()) {
      core_.tick(cycle_++);
      if (++silent_ticks_ > patience_) {
        throw SimulationError(fmt::format(
            "chip {} hangs: its core has been busy for {} cycles and has finished nothing",
            setup_.chip, patience_));
      }
    } else if (const Cycles due = next_due(cycle_); due < now + lookahead_) {
      pause_until(due);
    } else {
      wake_at(due);
      return;
    }
  }
  wake_at(cycle_);
}

void RtlCore::pause_until(Cycles time) {
  const Span clocked = setup_.control.lockstep ? Span{0, kNever} : core_.recorded();
  for (Cycles cycle = std::max(cycle_, clocked.begin); cycle < std::min(time, clocked.end);
       ++cycle) {
    core_.tick(cycle);
    if (core_.needs_tick()) {
      throw SimulationError(fmt::format("chip {} woke by itself in cycle {}", setup_.chip, cycle));
    }
  }
  cycle_ = std::max(cycle_, time);
}

void RtlCore::exchange() {
  if ((core_.open_queues() & hungry_queues_) != 0) {
    feed_instructions();
  }
  if (core_.writes(Queue::Matrix)) {
    trace(Queue::Matrix, program_.matrix);
  }
  if (core_.writes(Queue::Vector)) {
    trace(Queue::Vector, program_.vector);
  }
  for (OutboundPort* port : {&send, &grant, &to_dram}) {
    port->flush(cycle_);
  }
  if (core_.has_news()) {
    drain(Stream::Fabric, send);
    drain(Stream::Dram, to_dram);
    for (const Queue queue : kQueues) {
      if (core_.retires(queue)) {
        on_retire(queue);
      }
      if (core_.starts(queue)) {
        on_start(queue);
      }
    }
  }
  receive.feed(core_, cycle_);
  from_dram.feed(core_, cycle_);
}

void RtlCore::feed_instructions() {
  for (const Queue queue : kQueues) {
    const unsigned bit = VerilatedCore::mask(queue);
    if ((core_.open_queues() & hungry_queues_ & bit) != 0) {
      core_.offer_instruction(program_, queue, offered_[queue]++);
      if (offered_[queue] == program_.size(queue) * setup_.job.host.inferences) {
        hungry_queues_ &= ~bit;
      }
    }
  }
}

void RtlCore::on_start(Queue queue) {
  switch (queue) {
    case Queue::Send: {
      Packet packet = header(queue, Packet::Kind::Data);
      const LinkSpec& link =
          packet.destination == kHost ? setup_.system.host_link : setup_.system.link;
      send.open(std::move(packet), link.payload);
      break;
    }
    case Queue::Store:
      to_dram.open(header(queue, Packet::Kind::Data), setup_.dram_packet_bytes);
      break;
    case Queue::Receive: grant.push(header(queue, Packet::Kind::Request)); break;
    case Queue::Load: to_dram.push(header(queue, Packet::Kind::Request)); break;
    default: break;
  }
  spans_[queue].push_back({cycle_ + 1, kNever});
}

void RtlCore::on_retire(Queue queue) {
  const Count number = retired_[queue]++;
  spans_[queue].at(number).end = cycle_ + 1;
  silent_ticks_ = 0;
  setup_.observer.on_progress(nominal_cycles(program_, queue, number, setup_.system.chip.array));
}

void RtlCore::drain(Stream stream, OutboundPort& port) {
  const auto beat = core_.beat(stream);
  if (!beat.empty() && port.has_room()) {
    port.add(beat);
    port.flush(cycle_);
    core_.take_beat(stream);
  }
}

template <class Encoding>
void RtlCore::trace(Queue unit, const std::vector<Compute<Encoding>>& steps) {
  const Count number = retired_[unit];
  const Compute<Encoding>& step = steps.at(number % std::max<Count>(1, std::ssize(steps)));
  const TracedWrite write = core_.written(unit);
  setup_.observer.on_result(number / std::ssize(steps), step.layer,
                            step.elements.address_of(write.address - step.buffer), write.data);
}

Packet RtlCore::header(Queue queue, Packet::Kind kind) const {
  const Count number = std::ssize(spans_[queue]);
  const Transfer& transfer = program_.transfer(queue, number);
  Packet packet{.kind = kind,
                .source = setup_.chip,
                .destination = transfer.peer,
                .transfer = number,
                .region = transfer.remote};
  packet.region.address += number / program_.size(queue) * transfer.inference_step;
  return packet;
}

}  // namespace chiplane
