#pragma once

#include <cstdint>
#include <memory>
#include <string>

class VerilatedContext;
class VerilatedFstC;

namespace chiplane {

/// What the Verilated blocks of a process share: their random start, their assertions and one FST
/// waveform. It hides Verilator's headers, which must not meet SystemC's. It outlives its blocks.
class RtlContext {
 public:
  static constexpr std::uint64_t kCyclePicoseconds = 1000;

  explicit RtlContext(std::uint64_t seed);
  ~RtlContext();

  /// Starts the waveform of the blocks that exist by now. Throws `InputError` if it cannot.
  void open_waves(const std::string& file);
  /// Adds the blocks as they stand to the waveform, if there is one.
  void sample(std::uint64_t picoseconds);
  /// Throws `SimulationError` if an assertion has failed.
  void check_assertions() const;

  VerilatedContext* verilated() { return context_.get(); }
  VerilatedFstC* waves() { return waves_.get(); }

 private:
  std::unique_ptr<VerilatedContext> context_;
  std::unique_ptr<VerilatedFstC> waves_;
};

}  // namespace chiplane
