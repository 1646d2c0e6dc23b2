#pragma once

#include "compiler/plan.hpp"

namespace chiplane {

enum class Balance { Time, Memory };

/// Cuts the layers into at most one stage a chip, so that the slowest or the fullest stage is as
/// small as can be. A cut costs every tensor that is live across it. Chips that would not help
/// get no stage.
std::vector<Stage> balance_stages(const Graph& graph, const SystemSpec& system, Balance balance);

/// The stages between the user's cuts. Throws `InputError` if those name no such stages.
std::vector<Stage> pinned_stages(const Model& model, const std::vector<std::string>& cuts,
                                 const SystemSpec& system);

}  // namespace chiplane
