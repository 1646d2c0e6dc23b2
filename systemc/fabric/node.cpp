#include "fabric/node.hpp"

#include <algorithm>

#include "fabric/kernel.hpp"

namespace chiplane {

Node::Node(const sc_core::sc_module_name& name) : sc_module(name) {
  SC_HAS_PROCESS(Node);
  SC_METHOD(on_wake);
  sensitive << wake_;
}

void Node::wake_at(Cycles time) {
  if (time != kNever) {
    wake_.notify(to_time(time - kernel_now()));
  }
}

bool Node::drained() const {
  return std::all_of(inlets_.begin(), inlets_.end(),
                     [](const Inlet* inlet) { return inlet->next_due(-1) == kNever; });
}

Cycles Node::next_due(Cycles time) const {
  Cycles due = kNever;
  for (const Inlet* inlet : inlets_) {
    due = std::min(due, inlet->next_due(time));
  }
  for (const Outlet* outlet : outlets_) {
    due = std::min(due, outlet->next_due(time));
  }
  return due;
}

void Node::on_wake() {
  try {
    step(kernel_now());
    // An event keeps only its earliest notification, so the later ones are made again.
    wake_at(next_due(kernel_now()));
  } catch (...) {
    fail_kernel();
  }
}

Outlet::Outlet(Node& owner) : owner_(owner) { owner.outlets_.push_back(this); }

void Outlet::connect(PacketTransport& link, Count credits) {
  link_.bind(link);
  credits_ = credits;
}

bool Outlet::has_credit(Cycles time) {
  for (; !returning_.empty() && returning_.front() <= time; returning_.pop_front()) {
    ++credits_;
  }
  return credits_ > 0;
}

Cycles Outlet::send(Packet packet, Cycles time) {
  sc_assert(has_credit(time));
  --credits_;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = to_time(time - kernel_now());
  link_->nb_transport_fw(packet, phase, delay);
  return kernel_now() + to_cycles(delay);
}

Cycles Outlet::next_due(Cycles time) const {
  const auto next = std::upper_bound(returning_.begin(), returning_.end(), time);
  return next == returning_.end() ? kNever : *next;
}

tlm::tlm_sync_enum Outlet::nb_transport_bw(Packet& /*packet*/, tlm::tlm_phase& /*phase*/,
                                           sc_core::sc_time& delay) {
  const Cycles due = kernel_now() + to_cycles(delay);
  returning_.insert(std::upper_bound(returning_.begin(), returning_.end(), due), due);
  owner_.wake_at(due);
  return tlm::TLM_COMPLETED;
}

Inlet::Inlet(Node& owner) : owner_(owner) { owner.inlets_.push_back(this); }

void Inlet::connect(CreditTransport& link) { link_.bind(link); }

void Inlet::release(Cycles time) {
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay = to_time(time - kernel_now());
  link_->nb_transport_bw(packets_.front().packet, phase, delay);
  packets_.pop_front();
}

Cycles Inlet::next_due(Cycles time) const {
  const auto next = std::partition_point(packets_.begin(), packets_.end(),
                                         [&](const Arrival& one) { return one.due <= time; });
  return next == packets_.end() ? kNever : next->due;
}

tlm::tlm_sync_enum Inlet::nb_transport_fw(Packet& packet, tlm::tlm_phase& /*phase*/,
                                          sc_core::sc_time& delay) {
  const Cycles due = kernel_now() + to_cycles(delay);
  packets_.push_back({due, std::move(packet)});
  owner_.wake_at(due);
  return tlm::TLM_ACCEPTED;
}

}  // namespace chiplane
