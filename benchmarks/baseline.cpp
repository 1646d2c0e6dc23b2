// Runs the baseline array, with every MAC busy, for as many cycles as its argument says.

#include <algorithm>

#include <Vsystolic_array.h>

#include "bare_array.hpp"

int main(int count, char** arguments) {
  using namespace chiplane::bare_array;
  const long cycles = cycles_in(count, arguments);
  OneThread context;
  Vsystolic_array array(&context);

  array.load_i = ~0U;
  std::fill_n(array.weights_i.data(), kWords, 0xfdfd'fdfdU);  // -3
  tick(array);
  array.load_i = 0;
  for (long cycle = 0; cycle < cycles; ++cycle) {
    const bool settling = cycles - cycle <= 2L * kSize;
    std::fill_n(array.inputs_i.data(), kWords, settling ? 0x0505'0505U : noise(cycle));
    tick(array);
  }
  return static_cast<std::int32_t>(array.sums_o[kSize - 1]) == kSize * 5 * -3 ? 0 : 1;
}
