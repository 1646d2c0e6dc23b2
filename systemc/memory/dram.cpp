#include "memory/dram.hpp"

namespace chiplane {

Dram::Dram(const sc_core::sc_module_name& name, const DramSpec& spec, Frequency clock,
           std::span<std::uint8_t> bytes, Bytes train_bytes, Count cores)
    : Memory(name, bytes, {kPacketBytes, train_bytes, cores, cores}),
      bus_(spec.bandwidth, clock),
      latency_(to_cycles(spec.latency, clock)) {}

Passage Dram::time_read(const Packet& reply, Cycles now) {
  const Passage bus = occupy_bus(reply, now);
  return {bus.first + latency_, bus.last + latency_};
}

Passage Dram::time_write(const Packet& data, Cycles now) { return occupy_bus(data, now); }

Passage Dram::occupy_bus(const Packet& packet, Cycles now) {
  const Region& region = packet.region;
  const auto cost_up_to = [&](Bytes offset) {
    return offset / region.run * round_up(region.run, DramSpec::kAccessBytes) +
           round_up(offset % region.run, DramSpec::kAccessBytes);
  };
  bytes_moved_ += packet.size();
  return bus_.carry(now, packet,
                    cost_up_to(packet.offset + packet.size()) - cost_up_to(packet.offset));
}

}  // namespace chiplane
