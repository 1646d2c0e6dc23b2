#include "fabric/router.hpp"

#include <utility>

namespace chiplane {

Router::Router(const sc_core::sc_module_name& name, Count chip, Count cores)
    : Hub(name), first_core_(chip * cores), cores_(cores), grants_(cores) {
  for (const Rank rank : {FromPrevious, FromNext, FromHost, Requests, Data}) {
    for (Count count = rank < Requests ? 1 : cores; count > 0; --count) {
      inputs_.emplace_back(*this, std::ssize(inputs_), rank);
    }
  }
  for (Count way = 0; way < ToCores + cores; ++way) {
    outputs_.emplace_back(*this, way);
  }
}

void Router::serve(Count port, Cycles now) {
  if (port < 0) {
    call_lines(~port, now);
    return;
  }
  // An input moves one packet a turn, so that none starves another.
  Inlet& inlet = inputs_[port].inlet;
  Packet* packet = inlet.front(now);
  if (packet != nullptr && route(port, *packet, now) && inlet.front(now) != nullptr) {
    call(port, now);
  }
}

void Router::call_lines(Count way, Cycles now) {
  if (has_credit(outputs_[way].outlet, now)) {
    for (const Fifo<Count>& line : outputs_[way].lines) {
      if (!line.empty()) {
        call(line.front(), now);
      }
    }
  }
}

bool Router::route(Count port, Packet& packet, Cycles now) {
  Input& input = inputs_[port];
  if (packet.kind == Packet::Kind::Request && way_to(packet.destination) >= ToCores) {
    const Count sender = packet.destination - first_core_;
    if (grants_[sender].add(packet, now)) {
      call(data_port(sender), now);
    }
    input.inlet.release(now);
    return true;
  }

  if (input.next == input.end) {
    if (input.rank == Data && !grants_[packet.source - first_core_].address(packet)) {
      return false;
    }
    choose_receivers(input, packet);
  }
  while (input.next < input.end) {
    const Count way = way_to(packet.receivers()[input.next]);
    if (!take_turn(port, way, now)) {
      return false;
    }
    send_copy(input, packet, way, now);
  }
  input.inlet.release(std::exchange(input.left, {}));
  return true;
}

// On either side, the nearest receiver stands for all that lie beyond.
void Router::choose_receivers(Input& input, const Packet& packet) const {
  const std::span<const Count> receivers = packet.receivers();
  const Count before = std::ranges::lower_bound(receivers, first_core_) - receivers.begin();
  const Count beyond =
      std::ranges::lower_bound(receivers, first_core_ + cores_) - receivers.begin();
  input.next = before > 0 && input.rank != FromPrevious ? before - 1 : before;
  input.end = beyond < std::ssize(receivers) && input.rank != FromNext ? beyond + 1 : beyond;
  if (packet.destination == kHost) {
    input.next = 0;
    input.end = 1;
  }
}

bool Router::take_turn(Count port, Count way, Cycles now) {
  Input& input = inputs_[port];
  Fifo<Count>& line = outputs_[way].lines.at(input.rank);
  if ((!line.empty() && line.front() != port) || !has_credit(outputs_[way].outlet, now)) {
    if (!std::exchange(input.in_line, true)) {
      line.push(port);
    }
    return false;
  }
  if (std::exchange(input.in_line, false)) {
    line.pop();
    if (!line.empty()) {
      call(line.front(), now);
    }
  }
  return true;
}

void Router::send_copy(Input& input, Packet& packet, Count way, Cycles now) {
  const Count receiver = input.next++;
  Packet copy = input.next == input.end ? std::move(packet) : packet;
  if (way >= ToCores) {
    copy.single_out(receiver);
    exchanged_bytes_ += input.rank == Data ? copy.size() : 0;
  }
  const Passage left = outputs_[way].outlet.send(std::move(copy), now);
  input.left = {std::max(input.left.first, left.first), std::max(input.left.last, left.last),
                std::max(input.left.each, left.each)};
}

Count Router::way_to(Count destination) const {
  if (destination == kHost) {
    return ToHost;
  }
  if (destination < first_core_) {
    return ToPrevious;
  }
  return destination < first_core_ + cores_ ? ToCores + destination - first_core_ : ToNext;
}

}  // namespace chiplane
