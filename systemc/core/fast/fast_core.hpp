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
  void advance_to(Cycles time);
  /// Does what is due at `time_`, and shares out the banks anew.
  void settle();
  /// The next cycle in which a transfer moves on or an instruction begins.
  Cycles next_at_the_ports() const;

  Sequencer sequencer_;
  OutboundDma sender_;
  OutboundDma storer_;
  InboundDma receiver_;
  InboundDma loader_;
  Unit matrix_;
  Unit vector_;
  Cycles time_ = 0;
};

}  // namespace chiplane::fast
