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
    const Cycles now = kernel_now();
    step(now);
    // An event keeps only its earliest notification, so the later ones are made again.
    wake_at(next_due(now));
  } catch (...) {
    fail_kernel();
  }
}

Outlet::Outlet(Node& owner) : owner_(owner) { owner.outlets_.push_back(this); }

void Outlet::connect(PacketTransport& link, Count credits) {
  link_.bind(link);
  window_ = credits_ = credits;
}

Cycles Outlet::credit_due(Cycles time) {
  for (; !returning_.empty() && returning_.front().passage.last <= time; returning_.pop()) {
    credits_ += returning_.front().count;
  }
  Cycles due = credits_ > 0 ? time : kNever;
  Count owed = -credits_;
  for (const Credits& credits : returning_) {
    if (owed < 0 || credits.passage.first > time) {
      break;
    }
    if (owed < credits.count) {
      due = std::max(time, time_of(credits, owed));
    }
    owed -= credits.count;
  }
  awaited_ = due == time ? std::nullopt : std::optional(due);
  return due;
}

// A train's credits come back evenly spaced. If it borrowed them, each would have gone round once
// for every packet that it carried, so no more than a window of them come back in a round's time.
Cycles Outlet::time_of(const Credits& credits, Count index) const {
  const auto& [first, last, round] = credits.passage;
  if (index == 0) {
    return first;
  }
  const Count phase = credits.number % window_;
  const double share = real(index) / real(credits.count - 1);
  return first + std::max(static_cast<Cycles>(share * real(last - first)),
                          (phase + index) * round / window_ - phase * round / window_);
}

Cycles Outlet::first_after(Cycles time) const {
  const auto next = std::ranges::partition_point(
      returning_, [&](const Credits& credits) { return credits.passage.first <= time; });
  return next == returning_.end() ? kNever : next->passage.first;
}

Passage Outlet::send(Packet packet, Cycles time) {
  sc_assert(has_credit(time));
  credits_ -= packet.packets;
  if (credits_ < 0) {
    packet.passage.last =
        std::max(packet.passage.last, time + (packet.packets - 1) * round_ / window_);
  }
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = to_time(time - kernel_now());
  link_->nb_transport_fw(packet, phase, delay);
  return packet.passage;
}

tlm::tlm_sync_enum Outlet::nb_transport_bw(Packet& packet, tlm::tlm_phase& /*phase*/,
                                           sc_core::sc_time& /*delay*/) {
  Credits credits{packet.passage, packet.packets, returned_};
  returned_ += credits.count;
  round_ = credits.count > 1 ? credits.passage.each : round_;
  credits.passage.last = time_of(credits, credits.count - 1);
  const Cycles first = credits.passage.first;
  returning_.insert(std::ranges::partition_point(
                        returning_, [&](const Credits& one) { return one.passage.first <= first; }),
                    credits);
  if (awaited_) {
    owner_.wake_at(first);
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
  packets_.pop();
}

tlm::tlm_sync_enum Inlet::nb_transport_fw(Packet& packet, tlm::tlm_phase& /*phase*/,
                                          sc_core::sc_time& /*delay*/) {
  owner_.wake_at(packet.passage.first);
  packets_.push(std::move(packet));
  return tlm::TLM_ACCEPTED;
}

}  // namespace chiplane
