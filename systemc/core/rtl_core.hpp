#pragma once

#include "core/stream_ports.hpp"
#include "spec/job.hpp"

namespace chiplane {

/// Told what the cores do as they do it.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;
  /// `values` are the elements of `layer`'s output from index `first` on.
  virtual void on_result(Count inference, std::size_t layer, Count first,
                         std::span<const std::uint8_t> values) = 0;
  /// An instruction has retired, which by its timing rule is `work` cycles' worth.
  virtual void on_progress(Cycles work) = 0;
};

/// A Verilated core as a SystemC module: it feeds the core its program, once for each inference,
/// and carries its streams over links.
///
/// Nothing can reach the core in less than its ports' latency, so it runs that many cycles at a
/// time, and it skips the cycles in which it only waits.
class RtlCore : public Node {
 public:
  struct Setup {
    const SystemSpec& system;
    const Job& job;
    Count chip;
    std::filesystem::path library;
    const RunControl& control;
    CoreObserver& observer;
    Bytes dram_packet_bytes;
  };

  RtlCore(const sc_core::sc_module_name& name, const Setup& setup);

  /// Lets time pass for a core that only waits. Its clock runs only if someone is looking.
  void pause_until(Cycles time);
  /// Instructions that have started and not retired end at `kNever`.
  Timeline timeline() const;

  OutboundPort send{*this};
  OutboundPort grant{*this};
  OutboundPort to_dram{*this};
  InboundPort receive{*this, Stream::Fabric};
  InboundPort from_dram{*this, Stream::Dram};

 private:
  void step(Cycles now) override;
  /// Makes this cycle's offers to the core, and takes what it offers.
  void exchange();
  void feed_instructions();
  void on_start(Queue queue);
  void on_retire(Queue queue);
  void drain(Stream stream, OutboundPort& port);
  template <class Encoding>
  void trace(Queue unit, const std::vector<Compute<Encoding>>& steps);
  Packet header(Queue queue, Packet::Kind kind) const;

  Setup setup_;
  const Program& program_;
  VerilatedCore core_;
  Cycles lookahead_;
  Cycles patience_;  // the longest that a working core can go without a sign of life

  Cycles cycle_ = 0;  // the next to be simulated
  Cycles silent_ticks_ = 0;
  unsigned hungry_queues_ = 0;  // one bit for each queue with instructions still to take
  PerQueue<Count> offered_;
  PerQueue<Count> retired_;
  PerQueue<std::vector<Span>> spans_;
};

}  // namespace chiplane
