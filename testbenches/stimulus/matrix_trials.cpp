#include <optional>

#include "stimulus/constants.hpp"
#include "stimulus/window.hpp"

namespace chiplane::bench {
namespace {

/// The fields that the instructions of a chain share.
isa::Matrix random_result(Stage& stage, bool chained) {
  Random& random = stage.random;
  // The accumulators hold one block of channels, so a chain cannot have more.
  const int channels =
      chained ? random.between(1, stage.array.cols) : random_span(random, stage.array.cols);
  return {.positions = random_counts(random, stage.array.accumulators),
          .source_zero = random_zero(random),
          .groups = {.count = chained ? 1 : random.pick({1, 1, 2, 3}), .target_step = channels},
          .channels = channels,
          .raw = random.one_in(5) ? 1 : 0,
          .activation = random_activation(random)};
}

Window random_window(Stage& stage, isa::Matrix& instruction) {
  Random& random = stage.random;
  const int groups = instruction.groups.count;
  instruction.run = instruction.groups.source_step = random_span(random, stage.array.rows);
  Window window(random, {.counts = instruction.positions,
                         .taps_y = random.pick({1, 1, 2, 3}),
                         .taps_x = random.pick({1, 1, 2, 3}),
                         .source_pixel = groups * instruction.run,
                         .target_pixel = groups * instruction.channels});
  // A run can take in a whole kernel row, so that padding begins or ends inside a vector.
  if (groups == 1 && random.one_in(3)) {
    instruction.run *= window.taps_x.count;
    window.taps_x.count = 1;
  }
  if (instruction.raw != 0) {
    instruction.raw = window.target_bytes;
    window.target_bytes *= 4;
  }
  return window;
}

/// Sets the steps between weights, and returns the bytes that they span.
Bytes lay_out_weights(Stage& stage, isa::Matrix& instruction, int terms, int blocks) {
  const auto cols = static_cast<int>(stage.array.cols);
  if (stage.random.one_in(4)) {
    // A row-major matrix, as the second operand of a product of two activations is.
    instruction.weight_pitch = blocks * cols + stage.random.between(1, 9);
    instruction.weight_block_step = cols;
    return Bytes{terms} * instruction.weight_pitch;
  }
  instruction.weight_pitch = cols;
  instruction.weight_block_step = terms * cols + stage.random.pick({0, 0, 3});
  return Bytes{blocks} * instruction.weight_block_step;
}

/// Completes `instruction`, or gives up if an operand comes out too large.
std::optional<Trial<isa::Matrix>> try_matrix(Stage& stage, isa::Matrix instruction) {
  Random& random = stage.random;
  Window window = random_window(stage, instruction);
  const int terms = window.taps_y.count * window.taps_x.count * instruction.run;
  const int blocks =
      instruction.groups.count * static_cast<int>(ceil_div(instruction.channels, stage.array.cols));
  const Bytes weight_bytes = lay_out_weights(stage, instruction, terms, blocks);
  if (!window.fits() || weight_bytes > Arena::kLargestPiece) {
    return std::nullopt;
  }

  ByteString records;
  for (int block = 0; block < blocks; ++block) {
    const ByteString planes = random_records(random, stage.array.cols, spread_of_products(terms));
    records.insert(records.end(), planes.begin(), planes.end());
  }
  const Segment source = window.place_source(stage, random.one_in(4));
  instruction.positions = window.positions;
  instruction.taps_y = window.taps_y;
  instruction.taps_x = window.taps_x;
  instruction.source = window.source;
  instruction.weights = stage.constants.take(weight_bytes);
  instruction.records = stage.constants.take(std::ssize(records));
  instruction.target = stage.targets.take(window.target_bytes);
  set_macs(instruction, static_cast<Count>(random.bits() >> 24));
  return Trial<isa::Matrix>{
      instruction,
      {source, {instruction.weights, random.bytes(weight_bytes)}, {instruction.records, records}},
      instruction.target,
      window.target_bytes};
}

}  // namespace

std::vector<Trial<isa::Matrix>> random_matrix_chain(Stage& stage) {
  const int length = stage.random.pick({1, 1, 1, 1, 2, 3});
  std::vector<Trial<isa::Matrix>> chain;
  isa::Matrix shared = random_result(stage, length > 1);
  while (std::ssize(chain) < length) {
    shared.resume = chain.empty() ? 0 : 1;
    shared.hold = std::ssize(chain) + 1 < length ? 1 : 0;
    if (const auto trial = try_matrix(stage, shared)) {
      chain.push_back(*trial);
    } else {
      chain.clear();
      shared = random_result(stage, length > 1);
    }
  }
  return chain;
}

}  // namespace chiplane::bench
