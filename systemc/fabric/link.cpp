#include "fabric/link.hpp"

namespace chiplane {

Link::Link(const sc_core::sc_module_name& name, const LinkSpec& spec, Frequency clock, Outlet& from,
           Inlet& to)
    : sc_module(name),
      spec_(spec),
      latency_(std::max<Cycles>(1, to_cycles(spec.latency, clock))),
      lanes_(spec.bandwidth(), clock) {
  from.connect(*this, spec.credits);
  to.connect(*this);
  receiver_.bind(to);
  sender_.bind(from);
}

LinkUsage Link::usage() const {
  const double credits_held = lanes_.busy_cycles() + real(2 * latency_ * packets_);
  return {.payload_bytes = payload_bytes_,
          .wire_bytes = lanes_.carried(),
          .busy_cycles = lanes_.busy_cycles(),
          .credit_cycles = credits_held / real(spec_.credits)};
}

tlm::tlm_sync_enum Link::nb_transport_fw(Packet& packet, tlm::tlm_phase& phase,
                                         sc_core::sc_time& delay) {
  ++packets_;
  payload_bytes_ += packet.size();
  const Cycles now = kernel_now();
  const Cycles left = lanes_.carry(now + to_cycles(delay), spec_.header + packet.size());

  sc_core::sc_time arrival = to_time(left + latency_ - now);
  receiver_->nb_transport_fw(packet, phase, arrival);

  phase = tlm::END_REQ;
  delay = to_time(left - now);
  return tlm::TLM_UPDATED;
}

tlm::tlm_sync_enum Link::nb_transport_bw(Packet& packet, tlm::tlm_phase& phase,
                                         sc_core::sc_time& delay) {
  sc_core::sc_time arrival = delay + to_time(latency_);
  return sender_->nb_transport_bw(packet, phase, arrival);
}

}  // namespace chiplane
