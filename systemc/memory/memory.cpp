#include "memory/memory.hpp"

#include <fmt/format.h>

#include "spec/error.hpp"

namespace chiplane {

Memory::Memory(const sc_core::sc_module_name& name, std::span<std::uint8_t> bytes,
               Bytes packet_bytes, Bytes train_bytes)
    : Node(name), bytes_(bytes), packet_bytes_(packet_bytes), train_bytes_(train_bytes) {}

void Memory::step(Cycles now) {
  while (const Packet* packet = in.front(now)) {
    check_bounds(packet->region);
    if (packet->kind == Packet::Kind::Request) {
      requests_.push(*packet);
      in.release(now);
    } else {
      write(*packet);
      in.release(time_write(*packet, now));
    }
    for (; !requests_.empty() && can_read(requests_.front()); requests_.pop()) {
      read(requests_.front(), now);
    }
  }

  for (; !replies_.empty() && out.has_credit(now); replies_.pop()) {
    if (replies_.front().passage.first > now) {
      wake_at(replies_.front().passage.first);
      break;
    }
    out.send(std::move(replies_.front()), now);
  }
}

void Memory::check_bounds(const Region& region) const {
  if (!bytes_.empty() && (region.address < 0 || region.end() > std::ssize(bytes_))) {
    throw SimulationError(fmt::format("{}: an access to bytes {} to {} lies outside its {}", name(),
                                      region.address, region.end(),
                                      exact_size(std::ssize(bytes_))));
  }
}

void Memory::read(const Packet& request, Cycles now) {
  const Bytes total = request.region.bytes();
  for (Bytes offset = 0; offset < total;) {
    Packet reply{.source = request.destination,
                 .destination = request.source,
                 .transfer = request.transfer,
                 .region = request.region,
                 .offset = offset};
    if (bytes_.empty()) {
      reply.form_train(packet_bytes_, train_bytes_);
    } else {
      reply.data.resize(std::min(packet_bytes_, total - offset));
    }
    reply.region.for_each_piece(
        offset, std::ssize(reply.data), [&](Bytes address, Bytes done, Bytes length) {
          std::copy_n(bytes_.begin() + address, length, reply.data.begin() + done);
        });
    reply.passage = time_read(reply, now);
    offset += reply.size();
    replies_.push(std::move(reply));
  }
}

void Memory::write(const Packet& data) {
  data.region.for_each_piece(
      data.offset, std::ssize(data.data), [&](Bytes address, Bytes done, Bytes length) {
        std::copy_n(data.data.begin() + done, length, bytes_.begin() + address);
      });
}

}  // namespace chiplane
