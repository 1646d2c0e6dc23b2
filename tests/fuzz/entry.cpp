#include <cstdint>

#include "fuzz/targets.hpp"
#include "spec/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer gives the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chiplane::fuzz::parse(CHIPLANE_FUZZ_TARGET, {data, data + size});
  } catch (const chiplane::InputError&) {
    // A refusal is a right answer. Any other exception ends the run.
  }
  return 0;
}
