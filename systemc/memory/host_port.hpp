#pragma once

#include "memory/memory.hpp"
#include "spec/job.hpp"

namespace chiplane {

/// The host's memory, which all its ports share, and the times at which a run begins and ends.
struct HostMemory {
  HostMemory(const HostLayout& where, ByteString inputs);

  HostLayout layout;
  ByteString bytes;
  Cycles first_input = kNever;       // when the first byte left
  std::vector<Bytes> missing;        // of each inference's outputs
  std::vector<Cycles> last_outputs;  // when each inference's last byte arrived
};

/// The host's end of one chip's host link. The host is never slow: only the link takes time.
class HostPort : public Memory {
 public:
  HostPort(const sc_core::sc_module_name& name, HostMemory& memory, Bytes packet_bytes);

 private:
  Cycles time_read(const Packet& reply, Cycles now) override;
  Cycles time_write(const Packet& data, Cycles now) override;

  HostMemory& memory_;
};

}  // namespace chiplane
