#include <Voutput_stage.h>
#include <output_stage_parameters.h>

#include "harness/block_clock.hpp"
#include "harness/struct_port.hpp"
#include "pins/verilated_block.hpp"
#include "stimulus/constants.hpp"

namespace chiplane::bench {
namespace {

using output_stage::kLanes;
using Rtl = VerilatedBlock<Voutput_stage>;
template <class T>
using PerLane = std::array<T, kLanes>;

constexpr const char* kSummary =
    "Requantises sums of every magnitude, exact ties among them, and checks every byte.";

struct Beat {
  bool raw;
  int raw_byte;
  std::int32_t input_sum;
  PerLane<std::int32_t> sums;
  PerLane<std::int32_t> biases;
  PerLane<isa::Word> scales;
  PerLane<std::uint8_t> weight_zeros;
};

struct Case {
  Count value;  // after the bias and the zero point
  Scale scale;
};

Case random_case(Random& random) {
  const Count spread = Count{1} << random.between(0, 30);
  const Count multiplier = random.pick({0, 1, 0xff'ffff, random.between(1, 0xff'ffff)});
  switch (random.between(0, 3)) {
    case 0: {
      // On a tie, or one step to either side.
      const int shift = random.between(1, 22);
      const int bits = random.between(0, 23);
      const Count halves = 2 * Count{random.between(-200, 200)} + 1;
      return {halves * (Count{1} << (shift - 1)) + random.between(-1, 1),
              {Count{1} << bits, shift + bits}};
    }
    case 1: return {random.between(-300, 300), {random.between(1, 3), random.between(0, 2)}};
    case 2:
      return {random.pick<Count>({INT32_MIN, INT32_MAX, -1, 0, spread, -spread}),
              {multiplier, random.between(0, 62)}};
    default: return {random.between(-spread, spread), random_scale(random, spread)};
  }
}

/// Everything is junk but the sums, which make up the difference to the chosen cases.
Beat random_beat(Random& random) {
  Beat beat{.raw = random.one_in(8),
            .raw_byte = random.between(0, 3),
            .input_sum = random.junk<std::int32_t>(),
            .biases = random.junk<PerLane<std::int32_t>>(),
            .weight_zeros = random.junk<PerLane<std::uint8_t>>()};
  for (Count lane = 0; lane < kLanes; ++lane) {
    const auto [value, scale] = random_case(random);
    beat.scales[lane] = scale.pack();
    beat.sums[lane] = static_cast<std::int32_t>(value - beat.biases[lane] +
                                                Count{beat.weight_zeros[lane]} * beat.input_sum);
  }
  return beat;
}

PerLane<std::uint8_t> expected_bytes(const Beat& beat, const isa::Activation& activation) {
  PerLane<std::uint8_t> bytes{};
  for (Count lane = 0; lane < kLanes; ++lane) {
    const Count sum = Count{beat.sums[lane]} + beat.biases[lane] -
                      Count{beat.weight_zeros[lane]} * beat.input_sum;
    bytes[lane] = beat.raw ? byte_of(sum, beat.raw_byte)
                           : requantise(sum, Scale::unpack(beat.scales[lane]), activation);
  }
  return bytes;
}

void drive(Rtl& rtl, const Beat& beat, bool valid) {
  rtl.valid_i = valid;
  rtl.raw_i = beat.raw;
  rtl.raw_byte_i = beat.raw_byte;
  rtl.input_sum_i = beat.input_sum;
  write_port(rtl.sums_i, beat.sums);
  write_port(rtl.bias_i, beat.biases);
  write_port(rtl.scale_i, beat.scales);
  write_port(rtl.weight_zero_i, beat.weight_zeros);
}

void run(Bench& bench) {
  Random& random = bench.random;
  RtlContext context(bench.seed);
  Rtl rtl(context, "output_stage");
  if (bench.waves) {
    context.open_waves(*bench.waves);
  }
  const auto cycle = [&] {
    end_cycle(bench, context, [&](bool level) {
      rtl.clk_i = level;
      rtl.evaluate();
    });
  };

  rtl.rst_ni = 0;
  drive(rtl, random_beat(random), true);
  cycle();
  expect_equal("valid after reset", 0, rtl.valid_o);
  rtl.rst_ni = 1;

  Stalls stalls(random);
  for (Count batch = 0; batch < 400; ++batch) {
    const isa::Activation activation = random_activation(random);
    write_port(rtl.activation_i, port_words(activation));

    // The last cycle of a batch is idle, so that its activation holds until all is out.
    std::optional<Beat> inside;
    for (Cycles left = random.between(1, 100); left >= 0; --left) {
      const Beat beat = random_beat(random);
      const bool valid = left > 0 && !stalls.next();
      drive(rtl, beat, valid);
      cycle();

      expect_equal("valid", inside.has_value(), rtl.valid_o);
      if (inside) {
        PerLane<std::uint8_t> found{};
        read_port(rtl.data_o, found);
        expect_equal("the result", expected_bytes(*inside, activation), found);
      }
      inside = valid ? std::optional{beat} : std::nullopt;
    }
  }
}

}  // namespace
}  // namespace chiplane::bench

int main(int argc, char** argv) {
  using namespace chiplane::bench;
  return run_bench("output_stage_bench", kSummary, run, argc, argv);
}
