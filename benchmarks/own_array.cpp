// Runs rtl/mac_array.sv alone, with every MAC busy, for as many cycles as its argument says.

#include <algorithm>

#include <Vmac_array.h>

#include "bare_array.hpp"

int main(int count, char** arguments) {
  using namespace chiplane::bare_array;
  const long cycles = cycles_in(count, arguments);
  OneThread context;
  Vmac_array array(&context);

  array.rst_ni = array.load_valid_i = array.load_count_i = 1;
  std::fill_n(array.load_data_i.data(), kWords, 0x0303'0303U);
  for (array.load_row_i = 0; array.load_row_i < kSize; ++array.load_row_i) {
    tick(array);
  }
  array.load_valid_i = 0;
  array.in_valid_i = 1;
  for (long cycle = 1; cycle <= cycles; ++cycle) {
    std::fill_n(array.in_data_i.data(), kWords, cycle == cycles ? 0x0505'0505U : noise(cycle));
    tick(array);
  }
  return array.out_sums_o[kSize - 1] == kSize * 5 * 3 ? 0 : 1;
}
