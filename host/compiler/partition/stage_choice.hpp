#pragma once

#include "compiler/partition/stage_costs.hpp"

namespace chiplane {

/// Cuts the layers into a portion for each of up to `chips` chips. Several chips share a portion
/// only if `may_split`, and then only where one layer needs them or the latency gains.
std::vector<Portion> portions_for_chips(const Workshop& workshop, StageCosts& costs, Count chips,
                                        bool may_split);

/// Cuts the portion of each chip into stages for its cores. None if that fails for any.
std::vector<Stage> stages_for_cores(const Workshop& workshop, StageCosts& costs,
                                    std::span<const Portion> chips);

/// One stage for each portion, on all the cores of its chips.
std::vector<Stage> undivided_stages(std::span<const Portion> chips, const ChipSpec& chip);

}  // namespace chiplane
