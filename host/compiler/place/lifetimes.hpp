#pragma once

#include "compiler/place/stage_plan.hpp"

// A stage's time goes in steps: run r has step 2r + 1, and the transfers of whole tensors lie
// between. These need a plan's holdings, tiers and runs.
namespace chiplane {

inline Count step_of_run(std::size_t run) { return 2 * static_cast<Count>(run) + 1; }
inline Count last_step_of(const StagePlan& plan) { return step_of_run(plan.runs.size()) - 1; }

/// The steps in which a holding is in use.
Range life_of(const Holding& holding, const StagePlan& plan, const Graph& graph);

/// For each passage, the largest transfer that goes through it between DRAM and a port, or zero.
std::vector<Bytes> passing_transfers(const StagePlan& plan, const Graph& graph,
                                     const SystemSpec& system);

}  // namespace chiplane
