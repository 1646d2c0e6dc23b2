#include "memory/memory.hpp"

#include <fmt/format.h>

#include "spec/error.hpp"

namespace chiplane {

Memory::Memory(const sc_core::sc_module_name& name, std::span<std::uint8_t> bytes,
               Bytes packet_bytes)
    : Node(name), bytes_(bytes), packet_bytes_(packet_bytes) {}

void Memory::step(Cycles now) {
  while (const Packet* packet = in.front(now)) {
    if (packet->region.address < 0 || packet->region.end() > std::ssize(bytes_)) {
      throw SimulationError(fmt::format("{}: an access to bytes {} to {} lies outside its {}",
                                        name(), packet->region.address, packet->region.end(),
                                        exact_size(std::ssize(bytes_))));
    }
    if (packet->kind == Packet::Kind::Request) {
      read(*packet, now);
      in.release(now);
    } else {
      write(*packet);
      in.release(time_write(*packet, now));
    }
  }

  for (; !replies_.empty() && out.has_credit(now); replies_.pop_front()) {
    if (replies_.front().ready > now) {
      wake_at(replies_.front().ready);
      break;
    }
    out.send(std::move(replies_.front().packet), now);
  }
}

void Memory::read(const Packet& request, Cycles now) {
  const Bytes total = request.region.bytes();
  for (Bytes offset = 0; offset < total; offset += packet_bytes_) {
    Packet reply{.source = request.destination,
                 .destination = request.source,
                 .transfer = request.transfer,
                 .region = request.region,
                 .offset = offset,
                 .data = ByteString(std::min(packet_bytes_, total - offset))};
    reply.region.for_each_piece(offset, reply.size(), [&](Bytes address, Bytes done, Bytes length) {
      std::copy_n(bytes_.begin() + address, length, reply.data.begin() + done);
    });
    const Cycles ready = time_read(reply, now);
    replies_.push_back({ready, std::move(reply)});
  }
}

void Memory::write(const Packet& data) {
  data.region.for_each_piece(
      data.offset, data.size(), [&](Bytes address, Bytes done, Bytes length) {
        std::copy_n(data.data.begin() + done, length, bytes_.begin() + address);
      });
}

}  // namespace chiplane
