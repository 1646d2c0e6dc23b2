#pragma once

#include <variant>

#include "compiler/plan.hpp"

namespace chiplane {

/// The layer at which a stage outgrows its SRAM.
struct Misfit {
  LayerId layer = 0;
};

/// Decides what a chip keeps in SRAM and where, and how each of its kernels is tiled. SRAM holds,
/// from the bottom: tensors, the staging area, and resident weights.
std::variant<ChipPlan, Misfit> place_stage(const Graph& graph, Stage stage,
                                           const SystemSpec& system);

}  // namespace chiplane
