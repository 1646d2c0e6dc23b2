#include "baseline.hpp"

#include <algorithm>

#include <Vsystolic_array.h>

#include "spec/error.hpp"

namespace chiplane {

void run_baseline(Cycles cycles) {
  constexpr int kSize = 32;
  constexpr int kWords = kSize / 4;
  VerilatedContext context;
  context.threads(1);
  Vsystolic_array array(&context);
  const auto tick = [&] {
    array.clk_i = 0;
    array.eval();
    array.clk_i = 1;
    array.eval();
  };

  array.load_i = ~0U;
  std::fill_n(array.weights_i.data(), kWords, 0xfdfd'fdfdU);  // -3
  tick();
  array.load_i = 0;
  for (Cycles cycle = 0; cycle < cycles; ++cycle) {
    const bool settling = cycles - cycle <= Cycles{2} * kSize;
    std::fill_n(array.inputs_i.data(), kWords,
                settling ? 0x0505'0505U : static_cast<std::uint32_t>(cycle) * 0x9e37'79b9U);
    tick();
  }
  if (static_cast<std::int32_t>(array.sums_o[kSize - 1]) != kSize * 5 * -3) {
    throw SimulationError("the baseline array's sums are wrong");
  }
}

}  // namespace chiplane
