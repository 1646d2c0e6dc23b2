#include "core/fast/dma.hpp"

#include <utility>

#include "core/fast/resolution.hpp"
#include "spec/core_shape.hpp"
#include "spec/timing.hpp"

namespace chiplane::fast {

Dma::Dma(Queue queue, const CoreSetup& setup, Sequencer& sequencer)
    : queue_(queue),
      setup_(setup),
      sequencer_(sequencer),
      word_bytes_(word_bytes(setup.system.chip.array)),
      banks_(bank_bytes(setup.system.chip)) {}

void Dma::move(Bytes address, Bytes bytes, Count beats) {
  const Bytes each = ceil_div(bytes, beats);
  bursts_.clear();
  bursts_.add(0, beats, {1}, [&](Count beat) {
    return Touch{banks_.of(address + std::min(beat * each, bytes - each), each)};
  });
  lane_.begin(bursts_, bursts_.end_section());
  moving_ = true;
}

double Dma::pace_to_end_at(Cycles end, Cycles now) const {
  return std::min(1.0, lane_.work() / real(std::max<Cycles>(1, end - now)));
}

OutboundDma::OutboundDma(Queue queue, const CoreSetup& setup, Sequencer& sequencer,
                         PacketQueue& port)
    : Dma(queue, setup, sequencer),
      port_(port),
      train_bytes_(train_bytes(setup.program(), queue)) {}

void OutboundDma::settle(Cycles now) {
  if (sequencer_.next_begin(queue_) == now) {
    begin(now);
  } else if (!busy_ && port_.empty()) {
    return;
  }
  port_.flush(now);
  if (moving_ && lane_.done()) {
    moving_ = false;
    hand_over(now);
  }
  alarm_ = alarm_ == now ? kNever : alarm_;
  if (busy_ && !moving_ && port_.empty() && alarm_ == kNever) {
    read_next_packet();
  }

  pace_ = port_.empty() ? 1 : 0;
  if (moving_ && behind_train_ && port_.empty()) {
    // The packets of a train leave as their borrowed credits are repaid.
    const Cycles repaid = port_.outlet.credit_due(now);
    pace_ = repaid == kNever ? 1 : pace_to_end_at(repaid, now);
  }
}

void OutboundDma::begin(Cycles now) {
  const Count number = sequencer_.begin(queue_);
  const Transfer& transfer = setup_.program().transfer(queue_, number);
  next_ = setup_.header(queue_, number, Packet::Kind::Data);
  address_ = transfer.address;
  bytes_ = transfer.remote.bytes();
  payload_ = setup_.payload(queue_, transfer);
  read_ = 0;
  busy_ = true;
  alarm_ = now + 1;  // the lane spends the cycle before each beat is taken
}

void OutboundDma::read_next_packet() {
  const Bytes end = std::min(bytes_, round_up(next_.offset + payload_, word_bytes_));
  behind_train_ = read_ < next_.offset;
  move(address_ + read_, end - read_, ceil_div(end - read_, word_bytes_));
  read_ = end;
}

void OutboundDma::hand_over(Cycles now) {
  while (next_.offset < bytes_ && std::min(next_.offset + payload_, bytes_) <= read_) {
    next_.form_train(payload_, train_bytes_);
    const Bytes end = next_.offset + next_.size();
    port_.push(next_, ceil_div(std::max<Bytes>(0, end - read_), word_bytes_));
    next_.offset = end;
  }
  port_.flush(now);
  if (read_ == bytes_) {
    busy_ = false;
    sequencer_.retire(queue_, now + kOutboundDrain - 1);
  }
}

InboundDma::InboundDma(Queue queue, const CoreSetup& setup, Sequencer& sequencer, Inlet& port)
    : Dma(queue, setup, sequencer), port_(port) {}

void InboundDma::settle(Cycles now) {
  if (!lane_.done()) {
    return;
  }
  if (completes_) {
    complete(*completes_, now);
    completes_.reset();
  }
  if (const Packet* train = port_.front(now)) {
    write(*train, now);
  }
}

void InboundDma::write(const Packet& train, Cycles now) {
  const Count beats_each = ceil_div(train.size() / train.packets, word_bytes_);
  const Count beats = beats_each * train.packets;
  const Cycles end = std::max(now + beats, train.passage.last + beats_each);
  move(setup_.program().transfer(queue_, train.transfer).address + train.offset, train.size(),
       beats);
  pace_ = pace_to_end_at(end, now);
  if (train.ends_transfer()) {
    completes_ = train.transfer;
  }
  port_.release({now + beats_each - 1, end - 1, beats_each - 1});
}

void InboundDma::complete(Count transfer, Cycles now) {
  complete_.at(transfer % isa::kInboundSlots) = true;
  for (; std::exchange(complete_.at(retired_ % isa::kInboundSlots), false); ++retired_) {
    sequencer_.retire(queue_, now + kInboundDrain);
  }
}

}  // namespace chiplane::fast
