#pragma once

#include "compiler/place/weight_choice.hpp"

namespace chiplane {

/// Gives addresses to all that a stage keeps, and tiles to its kernels, once its runs and weights
/// are chosen. Its estimate so far has only each layer's cycles, with those lost to shared banks.
/// None if the tensors do not fit below the weights.
std::optional<StagePlan> map_sram(Workshop& workshop, const Holdings& holdings, RunCosts& costs,
                                  const Policy& policy, std::span<const ChosenRun> runs,
                                  const WeightChoice& weights);

}  // namespace chiplane
