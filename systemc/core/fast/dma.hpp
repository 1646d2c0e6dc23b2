#pragma once

#include "core/fast/lane.hpp"
#include "core/fast/sequencer.hpp"
#include "spec/beats.hpp"

namespace chiplane::fast {

/// What the engines of the four transfer queues share: one SRAM port that moves a beat a cycle.
class Dma {
 public:
  void compete(Arbiter& arbiter) { lane_.compete(arbiter, pace_); }
  Cycles next_change(Cycles now) const { return std::min(alarm_, lane_.next_change(now)); }
  void advance(Cycles cycles) { lane_.advance(cycles); }

 protected:
  Dma(Queue queue, const CoreSetup& setup, Sequencer& sequencer);

  Beats beats_of(Count transfer) const;
  /// Sets the lane to move `bytes` of `runs` from `offset` on, in `beats` equal beats, after
  /// `delay` cycles.
  void move(const Runs& runs, Bytes offset, Bytes bytes, Count beats, Cycles delay = 0);
  /// The pace at which the lane finishes at `end`, or as soon as it can.
  double pace_to_end_at(Cycles end, Cycles now) const;

  Queue queue_;
  const CoreSetup& setup_;
  Sequencer& sequencer_;
  Lane lane_;
  double pace_ = 1;        // the most beats a cycle that its stream allows
  Cycles alarm_ = kNever;  // a cycle in which to settle, whatever the lane does

 private:
  Bytes word_bytes_;
  BankMap banks_;
  Bursts bursts_;
};

/// Runs sends or stores. Once the port has taken the beats of a packet, that is handed over with
/// the rest of its train. While a packet waits there for a credit, only a few beats are read ahead.
class OutboundDma : public Dma {
 public:
  OutboundDma(Queue queue, const CoreSetup& setup, Sequencer& sequencer, PacketQueue& port);

  void settle(Cycles now);

 private:
  void begin(Cycles now);
  void take(Cycles now);
  void read(Cycles now);
  void hand_over(Cycles now);
  /// Begins the next packet at `offset`.
  void move_on_to(Bytes offset);

  PacketQueue& port_;
  Bytes train_bytes_ = 0;
  Packet next_;  // its offset is that of the first byte not handed over
  Beats beats_;
  Bytes payload_ = 0;
  Count read_ = 0;                   // beats, by the time the lane is done
  Count taken_ = 0;                  // beats, by the last hand-over
  Count packet_end_ = 0;             // beats, up to the one that completes the next packet
  std::optional<Cycles> last_beat_;  // the earliest at which the next packet's can be taken
  bool busy_ = false;
  bool blocked_ = false;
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
