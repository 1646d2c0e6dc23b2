#include "stimulus/constants.hpp"
#include "stimulus/window.hpp"

namespace chiplane::bench {
namespace {

Window::Sizes random_sizes(Stage& stage, isa::Word op, int channels) {
  Random& random = stage.random;
  constexpr Count kMostPositions = 40;
  Window::Sizes sizes{.counts = random_counts(random, kMostPositions),
                      .source_pixel = channels + random.pick({0, 0, 2}),
                      .target_pixel = channels};
  if (op == isa::kVectorCombine) {
    sizes.taps_y = random.between(1, 3);
    sizes.taps_x = 4;
  } else if (op != isa::kVectorAdd && op != isa::kVectorLookup) {
    // Eight by eight is the most that a depthwise window can have.
    const bool largest = random.one_in(10);
    sizes.taps_y = largest ? 8 : random.between(1, 3);
    sizes.taps_x = largest ? 8 : random.between(1, 3);
  }
  return sizes;
}

void add_constants(Stage& stage, Trial<isa::Vector>& trial, Count spread) {
  isa::Vector& instruction = trial.instruction;
  const Count lanes = stage.array.cols;
  const Count taps = Count{instruction.taps_y.count} * instruction.taps_x.count;
  ByteString constants;
  const auto append = [&](const ByteString& bytes) {
    constants.insert(constants.end(), bytes.begin(), bytes.end());
  };

  for (Count first = 0; first < instruction.channels; first += lanes) {
    if (instruction.op == isa::kVectorDepthwise) {
      append(random_records(stage.random, lanes, spread_of_products(taps)));
      append(stage.random.bytes(taps * lanes));
    } else if (instruction.op == isa::kVectorCombine) {
      append(random_records(stage.random, lanes, spread));
    }
  }
  if (instruction.op == isa::kVectorLookup) {
    append(stage.random.bytes(256));
  }
  if (!constants.empty()) {
    instruction.constants = stage.constants.take(std::ssize(constants));
    trial.operands.push_back({instruction.constants, constants});
  }
}

/// Moves part of an address out of the instruction and into a word of SRAM.
void add_indirection(Stage& stage, Trial<isa::Vector>& trial) {
  isa::Vector& instruction = trial.instruction;
  const int offset = stage.random.between(-100'000, 100'000);
  instruction.indirect = stage.random.pick({isa::kIndirectSource, isa::kIndirectTarget});
  if (instruction.indirect == isa::kIndirectSource) {
    instruction.source.address -= offset;
    instruction.second_address -= offset;
  } else {
    instruction.target -= offset;
  }
  instruction.offset_address = stage.constants.take(4);
  trial.operands.push_back(
      {instruction.offset_address,
       {byte_of(offset, 0), byte_of(offset, 1), byte_of(offset, 2), byte_of(offset, 3)}});
}

}  // namespace

Trial<isa::Vector> random_vector(Stage& stage, isa::Word op) {
  Random& random = stage.random;
  const int channels = random_span(random, stage.array.cols);
  Window window(random, random_sizes(stage, op, channels));
  if (!window.fits()) {
    return random_vector(stage, op);
  }

  const bool add = op == isa::kVectorAdd;
  const auto largest_gain = random.pick<Count>({1, 100, 1 << 16});
  const Segment source = window.place_source(stage, !add && random.one_in(3));
  Trial<isa::Vector> trial{
      .instruction = {.op = op,
                      .positions = window.positions,
                      .taps_y = window.taps_y,
                      .taps_x = add ? isa::Taps{2, 0} : window.taps_x,
                      .source = window.source,
                      .source_zero = random_zero(random),
                      .gain = random.between(1, largest_gain),
                      .second_zero = random_zero(random),
                      .second_gain = random.between(-largest_gain, largest_gain),
                      .channels = channels,
                      .scale = random_scale(random, 128 * largest_gain).pack(),
                      .activation = random_activation(random),
                      .target = stage.targets.take(window.target_bytes)},
      .operands = {source},
      .target_bytes = window.target_bytes};
  trial.target = trial.instruction.target;
  set_macs(trial.instruction, static_cast<Count>(random.bits() >> 24));

  if (add) {
    trial.operands.push_back(window.place_source(stage, false));
    trial.instruction.second_address = window.source.address;
  }
  add_constants(stage, trial, Count{1} << 30);
  if (random.one_in(3)) {
    add_indirection(stage, trial);
  }
  return trial;
}

Trial<isa::Vector> random_vector(Stage& stage) {
  return random_vector(stage, stage.random.between(isa::kVectorSum, isa::kVectorLookup));
}

Trial<isa::Vector> random_reload(Stage& stage, const Trial<isa::Matrix>& producer) {
  const isa::Matrix& matrix = producer.instruction;
  isa::Positions positions = matrix.positions;
  for (isa::Axis* axis : {&positions.image, &positions.y, &positions.x}) {
    axis->source_step = axis->target_step;
  }
  Trial<isa::Vector> trial{.instruction = {.op = isa::kVectorCombine,
                                           .positions = positions,
                                           .taps_y = {1, 0},
                                           .taps_x = {4, matrix.raw},
                                           .source = {.address = matrix.target,
                                                      .y_limit = matrix.raw,
                                                      .x_limit = 4 * matrix.raw},
                                           .channels = matrix.groups.count * matrix.channels,
                                           .activation = matrix.activation,
                                           .target = stage.targets.take(matrix.raw)},
                           .target_bytes = matrix.raw};
  trial.target = trial.instruction.target;
  add_constants(stage, trial,
                spread_of_products(Count{matrix.taps_y.count} * matrix.taps_x.count * matrix.run));
  return trial;
}

}  // namespace chiplane::bench
