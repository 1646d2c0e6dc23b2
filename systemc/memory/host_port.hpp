#pragma once

#include "memory/host_memory.hpp"
#include "memory/memory.hpp"

namespace chiplane {

/// The host's end of one chip's host link. Only the link and the host's own layers take time.
class HostPort : public Memory {
 public:
  HostPort(const sc_core::sc_module_name& name, HostMemory& memory, Bytes packet_bytes,
           Bytes train_bytes = 0, Count cores = 1);

 private:
  bool can_read(const Packet& request) override;
  Passage time_read(const Packet& reply, Cycles now) override;
  Passage time_write(const Packet& data, Cycles now) override;

  HostMemory& memory_;
};

}  // namespace chiplane
