#pragma once

#include <cstdint>
#include <cstdlib>

#include <verilated.h>

// What the benchmarks of a Verilated array alone share.
namespace chiplane::bare_array {

inline constexpr int kSize = 32;
inline constexpr int kWords = kSize / 4;  // of a row of bytes

struct OneThread : VerilatedContext {
  OneThread() { threads(1); }
};

inline long cycles_in(int count, char** arguments) {
  return count == 2 ? std::strtol(arguments[1], nullptr, 10) : 0;
}

inline std::uint32_t noise(long cycle) { return static_cast<std::uint32_t>(cycle) * 0x9e37'79b9U; }

template <class Array>
void tick(Array& array) {
  array.clk_i = 0;
  array.eval();
  array.clk_i = 1;
  array.eval();
}

}  // namespace chiplane::bare_array
