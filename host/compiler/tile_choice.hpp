#pragma once

#include <optional>

#include "compiler/tile.hpp"

// Estimates here only steer the compiler. No reported figure comes from them.
namespace chiplane {

/// Which of a kernel's operands live in DRAM, and pass through staging buffers piece by piece.
struct Staged {
  std::array<bool, 2> inputs{};
  bool weights = false;
  bool output = false;

  Count input_count() const { return (inputs[0] ? 1 : 0) + (inputs[1] ? 1 : 0); }
  bool any() const { return input_count() > 0 || weights || output; }
};

/// The staging buffers that a tile needs: two of each where one can fill while the other is used.
struct StagingNeed {
  Bytes inputs = 0;
  Bytes weights = 0;
  Bytes outputs = 0;

  Bytes total() const { return inputs + weights + outputs; }
};

struct TileEstimate {
  StagingNeed staging;
  double cycles = 0;
  /// Cycles spent reading weights, which the array loses where they share its input's bank.
  double weight_reads = 0;
};

TileEstimate estimate_tile(const Kernel& kernel, const Tile& tile, const Staged& staged,
                           const ChipSpec& chip);

/// The quickest tile whose staging fits `budget`. A `paced` kernel feeds, or is fed by, another
/// unit or a link, and is cut into several bands so that the two can overlap.
std::optional<Tile> choose_tile(const Kernel& kernel, const Staged& staged, Bytes budget,
                                bool paced, const ChipSpec& chip);

}  // namespace chiplane
