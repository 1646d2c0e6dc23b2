#pragma once

#include "core/fast/dma.hpp"
#include "core/fast/unit.hpp"

namespace chiplane::fast {

/// A core that only takes the time that the RTL would. Each SRAM port works through bursts of
/// accesses, at the speed that ports of higher priority leave it. Speeds are constant between
/// changes, so it goes from one change to the next.
class FastCore : public Core {
 public:
  FastCore(const sc_core::sc_module_name& name, const CoreSetup& setup);

  Timeline timeline() const override;

 private:
  void step(Cycles now) override;
  /// Each brings its ports up to `time`, does what is due then, and shares out the banks anew. The
  /// transfers have priority, so a change in the units alone leaves them as they are.
  void update_transfers(Cycles time);
  void update_units(Cycles time);

  Sequencer sequencer_;
  OutboundDma sender_;
  OutboundDma storer_;
  InboundDma receiver_;
  InboundDma loader_;
  Unit matrix_;
  Unit vector_;

  /// When a group of ports was last updated, and when it next changes by itself.
  struct Clock {
    Cycles time = 0;
    Cycles change = kNever;
  };
  Clock transfers_;
  Clock units_;
  Arbiter transfer_reads_;
  Arbiter transfer_writes_;
};

}  // namespace chiplane::fast
