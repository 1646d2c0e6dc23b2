#pragma once

#include <span>

#include "fabric/node.hpp"

namespace chiplane {

/// Storage at the far end of a pair of links. It writes the data that it is sent, and answers each
/// request with packets of at most `packet_bytes`, all in the order of arrival. Given no `bytes`,
/// it only takes the time, and answers in trains of up to `train_bytes`.
class Memory : public Node {
 public:
  Inlet in{*this};
  Outlet out{*this};

 protected:
  Memory(const sc_core::sc_module_name& name, std::span<std::uint8_t> bytes, Bytes packet_bytes,
         Bytes train_bytes);

  /// False while what `request` asks for waits for data that is still to come.
  virtual bool can_read(const Packet& /*request*/) { return true; }
  /// When a reply, asked for at `now`, is ready to leave.
  virtual Passage time_read(const Packet& reply, Cycles now) = 0;
  /// When data that began to arrive at `now` no longer needs its buffers.
  virtual Passage time_write(const Packet& data, Cycles now) = 0;

 private:
  void step(Cycles now) override;
  void check_bounds(const Region& region) const;
  void read(const Packet& request, Cycles now);
  void write(const Packet& data);

  std::span<std::uint8_t> bytes_;
  Bytes packet_bytes_;
  Bytes train_bytes_;
  Fifo<Packet> requests_;
  Fifo<Packet> replies_;
};

}  // namespace chiplane
