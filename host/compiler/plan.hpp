#pragma once

#include <map>
#include <set>

#include "compiler/outline.hpp"
#include "compiler/tile_estimate.hpp"

namespace chiplane {

struct Home {
  Tier tier = Tier::Sram;
  Bytes address = 0;  // unless it is the host's
};

struct KernelPlan {
  Tile tile;
  Staged staged;
  Home weights;
  /// The parts of the staging area that its pieces pass through.
  std::array<Range, 2> input_rings;
  Range weight_ring;
  Range output_ring;
};

/// What one chip runs, and where it keeps everything.
struct ChipPlan {
  Stage stage;
  /// Every tensor that the chip makes, reads or relays.
  std::map<LayerId, Home> tensors;
  /// Those that it sends to the next chip only after its last layer.
  std::set<LayerId> deferred;
  /// In the order of the stage's kernels.
  std::vector<KernelPlan> kernels;
  /// The part of the staging area that tensors pass through between a link and a home outside SRAM.
  Range crossing_ring{0, 0};
  Bytes sram_peak = 0;
  SramUse sram;
  Bytes dram_extent = 0;
  double estimated_cycles = 0;
};

/// Which layers run where, and which tensors live where.
struct Plan {
  Graph graph;
  std::vector<ChipPlan> chips;  // without the spare ones
};

/// Throws `FitError`, with a size that does fit, or `InputError` for bad cuts.
Plan make_plan(const Model& model, const SystemSpec& system);
/// Trusts that the layout is valid.
Plan make_plan(const Model& model, const SystemSpec& system, const Layout& layout);

Outline outline_of(const Model& model, const Plan& plan, const SystemSpec& system);

}  // namespace chiplane
