#pragma once

#include "compiler/place/run_costs.hpp"

namespace chiplane {

/// Gives the weights of a plan's runs their homes, from the top of the SRAM down and in DRAM, with
/// a weight ring of up to `ring` bytes. Returns the address below which tensors may lie.
Bytes place_weights(StagePlan& plan, const Graph& graph, const RunCosts& costs, Bytes ring,
                    const ChipSpec& chip);

}  // namespace chiplane
