#pragma once

#include <span>

#include "fabric/node.hpp"

namespace chiplane {

/// Storage at the far end of a pair of links. It writes the data that it is sent, and answers each
/// request with packets of at most `packet_bytes`, all in the order of arrival.
class Memory : public Node {
 public:
  Inlet in{*this};
  Outlet out{*this};

 protected:
  Memory(const sc_core::sc_module_name& name, std::span<std::uint8_t> bytes, Bytes packet_bytes);

  /// The cycle at which the data of a reply, asked for at `now`, is ready to leave.
  virtual Cycles time_read(const Packet& reply, Cycles now) = 0;
  /// The cycle at which data that arrived at `now` no longer needs its buffer.
  virtual Cycles time_write(const Packet& data, Cycles now) = 0;

 private:
  struct Reply {
    Cycles ready;
    Packet packet;
  };

  void step(Cycles now) override;
  void read(const Packet& request, Cycles now);
  void write(const Packet& data);

  std::span<std::uint8_t> bytes_;
  Bytes packet_bytes_;
  std::deque<Reply> replies_;
};

}  // namespace chiplane
