#pragma once

#include "spec/program.hpp"

// A slow check for races, which lists every byte and follows every path.
namespace chiplane::plain {

/// The addresses of one operand, in rising order. DRAM's follow `kDram`.
struct Operand {
  static constexpr Bytes kDram = Bytes{1} << 40;

  std::vector<Bytes> bytes;
  bool writes = false;
};

/// By the formulas of docs/instruction-set.md. The rows of a window that wrap are an operand of
/// their own.
std::vector<Operand> operands_of(const Program& program, Queue queue, Count index, Count cols);

/// Finds the instructions of a program that conflict, whatever their waits.
class Conflicts {
 public:
  static constexpr Count kMostInstructions = 64;

  /// With `by_span`, an operand has every byte from its first to its last.
  Conflicts(const Program& program, Count cols, bool by_span);

  /// Whether the waits of `program` leave two of them unordered, in two inferences.
  bool race_in(const Program& program) const;

 private:
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
};

}  // namespace chiplane::plain
