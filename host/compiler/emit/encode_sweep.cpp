#include <utility>

#include "compiler/emit/encode.hpp"

namespace chiplane {
namespace {

/// Nothing within the SRAM overflows a field.
isa::Word sram_word(Bytes value) { return static_cast<isa::Word>(value); }

/// Spreads the instruction's rows over the bytes of `source`.
void read_from(isa::Vector& instruction, const Range& source, Count channels) {
  isa::Axis& rows = instruction.positions.x;
  rows.source_step =
      rows.count == 1 ? 0
                      : sram_word(std::max<Bytes>(0, source.count - channels) / (rows.count - 1));
  instruction.source = {.address = sram_word(source.first),
                        .y_limit = sram_word(source.count),
                        .x_limit = sram_word(source.count)};
}

/// Passes read the input until one has written the output, and then work on that in place.
std::vector<isa::Vector> encode_passes(const Kernel& kernel, const Piece& piece,
                                       const Operands& operands, Count lanes) {
  const Count channels = piece.out.channels.count;
  const Range target = operands.out.span_of(piece.out);
  Range source = operands.in[0].span_of(piece.in);
  const Range second = kernel.inputs.size() == 2 ? operands.in[1].span_of(piece.second) : source;

  std::vector<isa::Vector> instructions;
  for (const Pass& pass : kernel.sweep.passes) {
    isa::Vector& instruction =
        instructions.emplace_back(loops_of(pass, piece.out.pixels(), channels, lanes));
    read_from(instruction, source, channels);
    instruction.positions.x.target_step = sram_word(operands.out.pitches.pixel);
    instruction.target = sram_word(target.first);
    instruction.constants = sram_word(operands.weights);
    // The two share their steps and limits, which a shorter operand could not bear.
    instruction.second_address =
        sram_word(second.count >= source.count ? second.first : source.first);
    source = pass.folds || kernel.provisional ? source : target;
  }
  return instructions;
}

std::vector<isa::Vector> encode_rows(const Kernel& kernel, const Piece& piece,
                                     const Operands& operands, Count lanes) {
  const Count channels = piece.out.channels.count;
  isa::Vector instruction = loops_of(kernel.sweep.passes.front(), 1, channels, lanes);
  read_from(instruction, {operands.weights, piece.slice.weights.count}, channels);
  instruction.indirect = isa::kIndirectSource;
  instruction.offset_address = sram_word(operands.in[0].address_of(piece.in));

  std::vector<isa::Vector> instructions(piece.out.pixels(), instruction);
  for (Bytes target = operands.out.address_of(piece.out); isa::Vector & row : instructions) {
    row.target = sram_word(std::exchange(target, target + operands.out.pitches.pixel));
  }
  return instructions;
}

}  // namespace

std::vector<isa::Vector> encode_sweep(const Kernel& kernel, const Piece& piece,
                                      const Operands& operands, const ArraySpec& array) {
  return (kernel.sweep.indirect ? encode_rows : encode_passes)(kernel, piece, operands, array.cols);
}

}  // namespace chiplane
