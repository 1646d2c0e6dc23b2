#include "memory/host_port.hpp"

namespace chiplane {

HostMemory::HostMemory(const HostLayout& where, ByteString inputs)
    : layout(where),
      bytes(std::move(inputs)),
      missing(where.inferences, where.output_bytes),
      last_outputs(where.inferences) {
  bytes.resize(where.outputs_address() + where.inferences * where.output_bytes);
}

HostPort::HostPort(const sc_core::sc_module_name& name, HostMemory& memory, Bytes packet_bytes)
    : Memory(name, memory.bytes, packet_bytes), memory_(memory) {}

Cycles HostPort::time_read(const Packet& /*reply*/, Cycles now) {
  memory_.first_input = std::min(memory_.first_input, now);
  return now;
}

Cycles HostPort::time_write(const Packet& data, Cycles now) {
  const HostLayout& layout = memory_.layout;
  const Count inference = (data.region.address - layout.outputs_address()) / layout.output_bytes;
  memory_.missing.at(inference) -= data.size();
  memory_.last_outputs.at(inference) = now;
  return now;
}

}  // namespace chiplane
