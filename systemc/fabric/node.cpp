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

Cycles Outlet::credit_due(Cycles time) {
  for (; !returning_.empty() && returning_.front().last <= time; returning_.pop_front()) {
    credits_ += returning_.front().count;
  }
  Cycles due = credits_ > 0 ? time : kNever;
  Count owed = -credits_;
  for (auto next = returning_.begin(); owed >= 0 && next != returning_.end() && next->first <= time;
       owed -= next++->count) {
    if (owed < next->count) {
      const double share = real(owed) / real(std::max<Count>(1, next->count - 1));
      due =
          std::max(time, next->first + static_cast<Cycles>(share * real(next->last - next->first)));
    }
  }
  awaited_ = due == time ? std::nullopt : std::optional(due);
  return due;
}

Passage Outlet::send(Packet packet, Cycles time) {
  sc_assert(has_credit(time));
  credits_ -= packet.packets;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = to_time(time - kernel_now());
  link_->nb_transport_fw(packet, phase, delay);
  return packet.passage;
}

Cycles Outlet::next_due(Cycles time) const {
  if (!awaited_) {
    return kNever;
  }
  const auto next = std::ranges::upper_bound(returning_, time, {}, &Credits::first);
  return std::min(*awaited_ > time ? *awaited_ : kNever,
                  next == returning_.end() ? kNever : next->first);
}

tlm::tlm_sync_enum Outlet::nb_transport_bw(Packet& packet, tlm::tlm_phase& /*phase*/,
                                           sc_core::sc_time& /*delay*/) {
  const Credits credits{packet.passage.first, packet.passage.last, packet.packets};
  returning_.insert(std::ranges::upper_bound(returning_, credits.first, {}, &Credits::first),
                    credits);
  if (awaited_) {
    owner_.wake_at(credits.first);
  }
  return tlm::TLM_COMPLETED;
}

Inlet::Inlet(Node& owner) : owner_(owner) { owner.inlets_.push_back(this); }

void Inlet::connect(CreditTransport& link) { link_.bind(link); }

void Inlet::release(const Passage& freed) {
  Packet& packet = packets_.front();
  // A packet holds its credit on the lanes, and then here.
  packet.passage = {freed.first, freed.last, packet.passage.each + freed.each};
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay = to_time(freed.first - kernel_now());
  link_->nb_transport_bw(packet, phase, delay);
  packets_.pop_front();
}

Cycles Inlet::next_due(Cycles time) const {
  const auto next = std::partition_point(packets_.begin(), packets_.end(), [&](const Packet& one) {
    return one.passage.first <= time;
  });
  return next == packets_.end() ? kNever : next->passage.first;
}

tlm::tlm_sync_enum Inlet::nb_transport_fw(Packet& packet, tlm::tlm_phase& /*phase*/,
                                          sc_core::sc_time& /*delay*/) {
  owner_.wake_at(packet.passage.first);
  packets_.push_back(std::move(packet));
  return tlm::TLM_ACCEPTED;
}

}  // namespace chiplane
