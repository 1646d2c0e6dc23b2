#pragma once

#include "core/verilated_core.hpp"
#include "fabric/node.hpp"

namespace chiplane {

/// Gathers the beats of one of the core's outgoing streams into packets. Requests may share the
/// port; they keep their place in the order, so a load never overtakes a store.
class OutboundPort {
 public:
  explicit OutboundPort(Node& owner) : outlet(owner) {}

  /// The beats that follow are the data of `header`'s transfer.
  void open(Packet header, Bytes packet_bytes);
  void push(Packet request) { ready_.push_back(std::move(request)); }

  /// False while whole packets are waiting for credits.
  bool has_room() const { return ready_.empty(); }
  void add(std::span<const std::uint8_t> beat);
  void flush(Cycles cycle) {
    for (; !ready_.empty() && outlet.has_credit(cycle); ready_.pop_front()) {
      outlet.send(std::move(ready_.front()), cycle);
    }
  }

  Outlet outlet;

 private:
  Packet filling_;
  Bytes packet_bytes_ = 0;
  std::deque<Packet> ready_;
};

/// Cuts arriving packets into the beats of one of the core's incoming streams.
class InboundPort {
 public:
  InboundPort(Node& owner, Stream stream) : inlet(owner), stream_(stream) {}

  /// Offers the core a beat, if one has arrived and the core wants it.
  void feed(VerilatedCore& core, Cycles cycle) {
    const Packet* packet = inlet.front(cycle);
    if (packet != nullptr && core.wants_beat(stream_)) {
      fed_ += core.offer_beat(stream_, packet->transfer, std::span(packet->data).subspan(fed_));
      if (fed_ == packet->size()) {
        fed_ = 0;
        inlet.release(cycle);
      }
    }
  }

  Inlet inlet;

 private:
  Stream stream_;
  Bytes fed_ = 0;
};

}  // namespace chiplane
