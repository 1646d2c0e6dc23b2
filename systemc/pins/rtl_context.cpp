#include "pins/rtl_context.hpp"

#include <limits>

#include <verilated.h>
#include <verilated_fst_c.h>

#include "spec/error.hpp"
#include "spec/waveform.hpp"

namespace chiplane {

RtlContext::RtlContext(std::uint64_t seed) : context_(std::make_unique<VerilatedContext>()) {
  constexpr int kRandomBits = 2;
  context_->threads(1);
  context_->randReset(kRandomBits);
  // Verilator takes a seed of zero as leave to choose its own.
  context_->randSeed(static_cast<int>(seed % std::numeric_limits<int>::max()) + 1);
  context_->fatalOnError(false);
  context_->traceEverOn(true);
  waves_ = std::make_unique<VerilatedFstC>();
}

RtlContext::~RtlContext() = default;

void RtlContext::open_waves(const std::string& file) {
  open_waveform(file, [&] {
    waves_->open(file.c_str());
    return waves_->isOpen();
  });
}

void RtlContext::sample(std::uint64_t picoseconds) {
  context_->time(picoseconds);
  if (waves_->isOpen()) {
    waves_->dump(picoseconds);
  }
}

void RtlContext::check_assertions() const {
  if (context_->gotError()) {
    throw SimulationError("the RTL's assertion, named above, failed");
  }
}

}  // namespace chiplane
