#include "platform/chip.hpp"

#include "core/fast/fast_core.hpp"
#include "core/fast/resolution.hpp"
#include "core/rtl_core.hpp"
#include "spec/core_shape.hpp"

namespace chiplane {

Chip::Chip(const sc_core::sc_module_name& name, const CoreSetup& setup, HostMemory& host)
    : sc_module(name),
      system_(setup.system),
      program_(setup.program()),
      router_("router", setup.chip),
      host_("host", host, system_.host_link.payload, fast::train_bytes(program_, Queue::Receive)),
      from_host_(&lay(system_.host_link, host_.out, router_.from_host)),
      to_host_(&lay(system_.host_link, router_.to_host, host_.in)) {
  if (program_.empty()) {
    return;
  }
  if (setup.engine == Engine::Rtl) {
    core_ = std::make_unique<RtlCore>("core", setup);
  } else {
    core_ = std::make_unique<fast::FastCore>("core", setup);
  }
  const Bytes least_payload = std::min(system_.link.payload, system_.host_link.payload);
  lay_port(least_payload, core_->send.outlet, router_.core_data);
  lay_port(least_payload, router_.to_core, core_->receive);
  lay_port(1, core_->grant.outlet, router_.core_requests);
  if (system_.chip.dram) {
    add_dram(setup, *system_.chip.dram);
  }
}

void Chip::add_dram(const CoreSetup& setup, const DramSpec& spec) {
  if (setup.engine == Engine::Rtl) {
    dram_bytes_.resize(program_.dram_extent);
    for (const Segment& segment : setup.job.data.cores[setup.chip].dram) {
      std::copy(segment.bytes.begin(), segment.bytes.end(), dram_bytes_.begin() + segment.address);
    }
  }
  Dram& dram = dram_.emplace("dram", spec, system_.chip.clock, dram_bytes_,
                             fast::train_bytes(program_, Queue::Load));
  lay_port(Dram::kPacketBytes, core_->to_dram.outlet, dram.in);
  lay_port(Dram::kPacketBytes, dram.out, core_->from_dram);
}

void Chip::join(Chip& next) {
  to_next_ = &lay(system_.link, router_.to_next, next.router_.from_previous);
  from_next_ = &lay(system_.link, next.router_.to_previous, router_.from_next);
}

Link& Chip::lay(const LinkSpec& spec, Outlet& from, Inlet& to) {
  return links_.emplace_back(sc_core::sc_gen_unique_name("link"), spec, system_.chip.clock, from,
                             to);
}

void Chip::lay_port(Bytes packet_bytes, Outlet& from, Inlet& to) {
  ports_.push_back(&lay(core_port(system_.chip, packet_bytes), from, to));
}

void Chip::stop() {
  if (core_) {
    core_->end_run(kernel_now());
  }
}

Timeline Chip::timeline() {
  Timeline timeline = core_ ? core_->timeline() : Timeline{};
  std::map<Count, std::size_t> sends_to;
  for (Count number = 0; number < std::ssize(timeline.spans[Queue::Send]); ++number) {
    const Count peer = program_.transfer(Queue::Send, number).peer;
    const std::vector<Cycles>& grants = router_.grant_times(peer);
    const std::size_t nth = sends_to[peer]++;
    timeline.granted.push_back(nth < grants.size() ? grants[nth] : kNever);
  }
  return timeline;
}

ChipMeasurement Chip::measure() const {
  ChipMeasurement chip{.from_host = from_host_->usage(), .to_host = to_host_->usage()};
  if (to_next_ != nullptr) {
    chip.to_next = to_next_->usage();
    chip.from_next = from_next_->usage();
  }
  if (dram_) {
    chip.dram_bytes = dram_->bytes_moved();
    chip.dram_busy_cycles = dram_->busy_cycles();
  }
  for (const Link* port : ports_) {
    chip.port_busy_cycles = std::max(chip.port_busy_cycles, port->usage().busy_cycles);
  }
  return chip;
}

}  // namespace chiplane
