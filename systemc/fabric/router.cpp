#include "fabric/router.hpp"

#include "spec/program.hpp"

namespace chiplane {

Router::Router(const sc_core::sc_module_name& name, Count chip) : Node(name), chip_(chip) {}

void Router::step(Cycles now) {
  // Inlets take turns, a packet each, so that none starves another.
  for (bool moved = true; moved;) {
    moved = false;
    for (Inlet* inlet : {&from_previous, &from_next, &from_host, &core_requests, &core_data}) {
      moved = route(*inlet, now) || moved;
    }
  }
}

bool Router::route(Inlet& inlet, Cycles now) {
  Packet* packet = inlet.front(now);
  if (packet == nullptr) {
    return false;
  }
  if (packet->kind == Packet::Kind::Request && packet->destination == chip_) {
    Peer& peer = peers_[packet->source];
    peer.open_transfers.push_back(packet->transfer);
    peer.grant_times.push_back(now);
    inlet.release(now);
    return true;
  }

  Outlet& outlet = way_to(packet->destination);
  if (!outlet.has_credit(now)) {
    return false;
  }
  if (&inlet == &core_data && packet->destination != kHost) {
    std::deque<Count>& granted = peers_[packet->destination].open_transfers;
    if (granted.empty()) {
      return false;
    }
    packet->transfer = granted.front();
    if (packet->ends_transfer()) {
      granted.pop_front();
    }
  }
  inlet.release(outlet.send(std::move(*packet), now));
  return true;
}

Outlet& Router::way_to(Count destination) {
  if (destination == kHost) {
    return to_host;
  }
  if (destination == chip_) {
    return to_core;
  }
  return destination < chip_ ? to_previous : to_next;
}

}  // namespace chiplane
