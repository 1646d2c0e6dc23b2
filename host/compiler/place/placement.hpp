#pragma once

#include <variant>

#include "compiler/place/stage_plan.hpp"
#include "compiler/place/workshop.hpp"

namespace chiplane {

/// The layer at which a stage outgrows its SRAM.
struct Misfit {
  LayerId layer = 0;
};

/// Which of a stage's ends stream across their cuts.
struct Streaming {
  bool in = false;
  bool out = false;

  bool operator==(const Streaming&) const = default;
};

/// Whether the last tensor that is made before a cut can stream across it.
bool can_stream(const Graph& graph, const Stage& sender, const Stage& receiver);

/// Decides how a stage's members share its layers, what they keep in SRAM and where, which layers
/// take turns in bands, and how each kernel is tiled. Of `layout` it takes what stays in DRAM.
std::variant<StagePlan, Misfit> place_stage(Workshop& workshop, const Stage& stage,
                                            Streaming streaming, const Layout& layout);

}  // namespace chiplane
