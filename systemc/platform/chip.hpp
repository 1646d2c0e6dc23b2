#pragma once

#include <list>
#include <memory>
#include <optional>

#include "core/core.hpp"
#include "fabric/link.hpp"
#include "fabric/router.hpp"
#include "memory/dram.hpp"
#include "memory/host_port.hpp"
#include "spec/measurement.hpp"

namespace chiplane {

/// One chip with its DRAM and its host link. A spare chip has only its router.
class Chip : public sc_core::sc_module {
 public:
  Chip(const sc_core::sc_module_name& name, const CoreSetup& setup, HostMemory& host);

  /// Lays the link to the next chip of the chain.
  void join(Chip& next);

  /// Tells its core that the run is over.
  void stop();
  /// Whether every packet that reached this chip has been taken.
  bool drained() const { return router_.drained() && (!core_ || core_->drained()); }
  Timeline timeline();
  /// Everything but the cycle classes, which need the other chips' timelines.
  ChipMeasurement measure() const;

 private:
  void add_dram(const CoreSetup& setup, const DramSpec& spec);
  Link& lay(const LinkSpec& spec, Outlet& from, Inlet& to);
  void lay_port(Bytes packet_bytes, Outlet& from, Inlet& to);

  const SystemSpec& system_;
  const Program& program_;
  Router router_;
  HostPort host_;
  std::unique_ptr<Core> core_;
  ByteString dram_bytes_;
  std::optional<Dram> dram_;

  std::list<Link> links_;
  std::vector<const Link*> ports_;
  const Link* from_host_;
  const Link* to_host_;
  const Link* to_next_ = nullptr;
  const Link* from_next_ = nullptr;
};

}  // namespace chiplane
