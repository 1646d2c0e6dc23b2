#pragma once

#include "core/fast/lane.hpp"
#include "core/fast/sequencer.hpp"

namespace chiplane::fast {

/// What the engines of the four transfer queues share: one SRAM port that moves a beat a cycle.
class Dma {
 public:
  void compete(Arbiter& arbiter) { lane_.compete(arbiter, pace_); }
  Cycles next_change(Cycles now) const { return std::min(alarm_, lane_.next_change(now)); }
  void advance(Cycles cycles) { lane_.advance(cycles); }

 protected:
  Dma(Queue queue, const CoreSetup& setup, Sequencer& sequencer);

  /// Sets the lane to move `bytes` at `address` in `beats` equal beats.
  void move(Bytes address, Bytes bytes, Count beats);
  /// The pace at which the lane finishes at `end`, or as soon as it can.
  double pace_to_end_at(Cycles end, Cycles now) const;

  Queue queue_;
  const CoreSetup& setup_;
  Sequencer& sequencer_;
  Bytes word_bytes_;
  Lane lane_;
  double pace_ = 1;        // the most beats a cycle that its stream allows
  Cycles alarm_ = kNever;  // a cycle in which to settle, whatever the lane does
  bool moving_ = false;    // until the end of the lane's work has been dealt with

 private:
  BankMap banks_;
  Bursts bursts_;
};

/// Runs sends or stores. It reads up to the end of the next packet, hands that over with the rest
/// of its train, and stands while the port has a packet that waits for a credit.
class OutboundDma : public Dma {
 public:
  OutboundDma(Queue queue, const CoreSetup& setup, Sequencer& sequencer, PacketQueue& port);

  void settle(Cycles now);

 private:
  void begin(Cycles now);
  void read_next_packet();
  void hand_over(Cycles now);

  PacketQueue& port_;
  Bytes train_bytes_;
  Packet next_;  // its offset is that of the first byte not handed over
  Bytes address_ = 0;
  Bytes bytes_ = 0;
  Bytes payload_ = 0;
  Bytes read_ = 0;  // by the time the lane is done
  bool busy_ = false;
  bool behind_train_ = false;  // the lane reads what has already been handed over
};

/// Runs receives or loads. It writes each packet as it comes, and retires transfers in order.
class InboundDma : public Dma {
 public:
  InboundDma(Queue queue, const CoreSetup& setup, Sequencer& sequencer, Inlet& port);

  void settle(Cycles now);

 private:
  void write(const Packet& train, Cycles now);
  void complete(Count transfer, Cycles now);

  Inlet& port_;
  std::optional<Count> completes_;  // the transfer that the lane's work ends
  std::array<bool, isa::kInboundSlots> complete_{};
  Count retired_ = 0;
};

}  // namespace chiplane::fast
