#pragma once

#include "compiler/tile.hpp"

// Estimates here only steer the compiler. No reported figure comes from them.
namespace chiplane {

/// The memory in which something lives.
enum class Tier { Sram, Dram, Host };

/// Where a kernel's operands live. Those outside SRAM pass through staging buffers piece by piece.
struct Staged {
  std::array<Tier, 2> inputs{};
  Tier weights = Tier::Sram;
  Tier output = Tier::Sram;

  bool any() const { return *this != Staged{}; }
  bool operator==(const Staged&) const = default;
};

/// The staging buffers that a tile needs: two of each where one can fill while the other is used.
struct StagingNeed {
  std::array<Bytes, 2> inputs{};
  Bytes weights = 0;
  Bytes outputs = 0;

  Bytes total() const { return inputs[0] + inputs[1] + weights + outputs; }
};

struct TileEstimate {
  StagingNeed staging;
  double cycles = 0;
  /// Cycles spent reading weights, which the array loses where they share its input's bank.
  double weight_reads = 0;
};

/// Estimates the tiles of one kernel.
class TileEstimator {
 public:
  TileEstimator(const Kernel& kernel, const Staged& staged, const SystemSpec& system);

  TileEstimate estimate(const Tile& tile) const;

 private:
  Cycles piece_cycles(const Tile& tile, const Piece& piece, Count positions) const;
  double moving_cost(Tier tier, const Buffer& tensor, const Box& part) const;

  const Kernel& kernel_;
  Staged staged_;
  const ArraySpec& array_;
  Bytes weight_bytes_;
  double dram_rate_;
  double dram_latency_;
  double host_cost_;  // of a byte, in bytes of DRAM time
};

}  // namespace chiplane
