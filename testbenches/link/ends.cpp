#include "link/ends.hpp"

namespace chiplane::bench {

std::vector<Packet> packets_of(Packet header, const ByteString& data, Bytes payload) {
  std::vector<Packet> packets;
  for (; header.offset < std::ssize(data); header.offset += payload) {
    header.data.assign(data.begin() + header.offset,
                       data.begin() + std::min(header.offset + payload, std::ssize(data)));
    packets.push_back(header);
  }
  return packets;
}

bool End::stalls(Cycles now) {
  const bool stalled = stalls_.next(pace_);
  if (stalled) {
    wake_at(now + 1);
  }
  return stalled;
}

void End::log(const Packet& packet, Cycles now) {
  times.push_back(now);
  bytes += packet.size();
}

void Sender::add(const Packet& packet, Cycles not_before) {
  packets_.emplace_back(not_before, packet);
}

void Sender::add(const std::vector<Packet>& packets) {
  for (const Packet& packet : packets) {
    add(packet);
  }
}

void Sender::step(Cycles now) {
  while (times.size() < packets_.size() && out.has_credit(now) && !stalls(now)) {
    const auto& [not_before, packet] = packets_[times.size()];
    if (not_before > now) {
      wake_at(not_before);
      return;
    }
    log(packet, now);
    out.send(packet, now);
  }
}

ByteString Receiver::data() const {
  ByteString all;
  for (const Packet& packet : packets) {
    all.insert(all.end(), packet.data.begin(), packet.data.end());
  }
  return all;
}

void Receiver::step(Cycles now) {
  while (in.front(now) != nullptr && !stalls(now)) {
    log(packets.emplace_back(*in.front(now)), now);
    in.release(now);
  }
}

}  // namespace chiplane::bench
