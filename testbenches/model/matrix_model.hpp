#pragma once

#include "model/operands.hpp"
#include "spec/program.hpp"

namespace chiplane::bench {

/// What matrix instructions write. It takes each output as one plain sum of
/// (input - zero) x (weight - zero), with none of the RTL's tiles or correction terms.
class MatrixModel {
 public:
  explicit MatrixModel(Count cols) : cols_(cols) {}

  /// The instruction's writes, in order.
  std::vector<Segment> run(const isa::Matrix& instruction, const Reader& read);

 private:
  struct Block {
    Count number;  // through all groups
    Count channels;
    Bytes source;
    Bytes target;
  };

  void gather(const isa::Matrix& instruction, const Block& block, const Reader& read);
  void finish(const isa::Matrix& instruction, const Block& block, const Reader& read,
              std::vector<Segment>& writes) const;

  Count cols_;
  // The operands of the unfinished block, which a hold keeps for the next instruction.
  std::vector<std::vector<Count>> inputs_;   // by position, less their zero point
  std::vector<std::vector<Count>> weights_;  // by channel
};

}  // namespace chiplane::bench
