#include "core/fast/dma.hpp"

#include <utility>

#include "spec/core_shape.hpp"
#include "spec/timing.hpp"

namespace chiplane::fast {

Dma::Dma(Queue queue, const CoreSetup& setup, Sequencer& sequencer)
    : queue_(queue),
      setup_(setup),
      sequencer_(sequencer),
      word_bytes_(word_bytes(setup.system.chip.array)),
      banks_(bank_bytes(setup.system.chip)) {}

void Dma::move(Bytes address, Bytes bytes, Count beats, Cycles delay) {
  const Bytes each = ceil_div(bytes, beats);
  bursts_.clear();
  bursts_.add({real(delay)});
  bursts_.add(0, beats, {1}, [&](Count beat) {
    return Touch{banks_.of(address + std::min(beat * each, bytes - each), each)};
  });
  lane_.begin(bursts_, bursts_.end_section());
}

double Dma::pace_to_end_at(Cycles end, Cycles now) const {
  return std::min(1.0, lane_.work() / real(std::max<Cycles>(1, end - now)));
}

OutboundDma::OutboundDma(Queue queue, const CoreSetup& setup, Sequencer& sequencer,
                         PacketQueue& port)
    : Dma(queue, setup, sequencer), port_(port) {}

void OutboundDma::settle(Cycles now) {
  port_.flush(now);
  if (sequencer_.next_begin(queue_) == now) {
    begin(now);
  } else if (busy_) {
    take(now);
  }
  if (busy_) {
    read(now);
  }
}

void OutboundDma::begin(Cycles now) {
  const Count number = sequencer_.begin(queue_);
  const Transfer& transfer = setup_.program().transfer(queue_, number);
  next_ = setup_.header(queue_, number, Packet::Kind::Data);
  address_ = transfer.address;
  bytes_ = transfer.remote.bytes();
  payload_ = setup_.payload(queue_, transfer);
  read_ = taken_ = 0;
  train_bytes_ = setup_.resolution.train_bytes(queue_, transfer);
  busy_ = true;
  blocked_ = !port_.empty();
  alarm_ = now + 1;
}

void OutboundDma::take(Cycles now) {
  const auto start_taking = [&] {
    if (busy_ && port_.empty() && !last_beat_) {
      // After a wait for a credit, the first beat is already at hand.
      last_beat_ = now + ceil_div(packet_end() - taken_, word_bytes_) - (blocked_ ? 1 : 0);
    }
    blocked_ = !port_.empty();
  };
  start_taking();
  if (!blocked_ && last_beat_ <= now && read_ >= packet_end() && lane_.done()) {
    hand_over(now);
    start_taking();
  }
  alarm_ = last_beat_ && *last_beat_ > now ? *last_beat_ : kNever;
}

void OutboundDma::read(Cycles now) {
  // Reads lead the port by a beat, or by a few when it stands.
  const Bytes end = std::min({bytes_, packet_end() + word_bytes_,
                              blocked_ ? taken_ + kOutboundPlaces * word_bytes_ : bytes_});
  if (lane_.done() && read_ < end) {
    move(address_ + read_, end - read_, ceil_div(end - read_, word_bytes_));
    read_ = end;
  }
  // A train is read while it leaves, which it does as its borrowed credits are repaid.
  const Cycles repaid = taken_ < next_.offset && !blocked_ ? port_.outlet.credit_due(now) : kNever;
  pace_ = repaid == kNever ? 1 : pace_to_end_at(repaid, now);
}

void OutboundDma::hand_over(Cycles now) {
  taken_ = packet_end();
  last_beat_.reset();
  while (next_.offset < bytes_ && packet_end() <= taken_) {
    next_.form_train(payload_, train_bytes_);
    const Bytes end = next_.offset + next_.size();
    port_.push(next_, ceil_div(std::max<Bytes>(0, end - taken_), word_bytes_));
    next_.offset = end;
  }
  port_.flush(now);
  if (taken_ == bytes_) {
    busy_ = false;
    sequencer_.retire(queue_, now + kOutboundDrain - 1);
  }
}

Bytes OutboundDma::packet_end() const {
  return std::min(bytes_, round_up(next_.offset + payload_, word_bytes_));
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
  // A beat is written in the cycle after it is taken, and a packet is free once its last is taken.
  const Cycles delay = train.passage.first == now ? 1 : 0;
  const Cycles end = std::max(now + delay + beats, train.passage.last + 1 + beats_each);
  move(setup_.program().transfer(queue_, train.transfer).address + train.offset, train.size(),
       beats, delay);
  pace_ = pace_to_end_at(end, now);
  if (train.ends_transfer()) {
    completes_ = train.transfer;
  }
  const Cycles freed = std::max(now, now + delay + beats_each - 2);
  port_.release({freed, std::max(freed, end - 2), beats_each - 1});
}

void InboundDma::complete(Count transfer, Cycles now) {
  complete_.at(transfer % isa::kInboundSlots) = true;
  for (; std::exchange(complete_.at(retired_ % isa::kInboundSlots), false); ++retired_) {
    sequencer_.retire(queue_, now + kInboundDrain - 1);
  }
}

}  // namespace chiplane::fast
