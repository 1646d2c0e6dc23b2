#pragma once

#include "compiler/partition/partition.hpp"

namespace chiplane {

/// The layers of each chip between the user's cuts. Throws `InputError` if those name no such runs.
std::vector<Portion> pinned_portions(const Model& model, const std::vector<std::string>& cuts,
                                     const SystemSpec& system);

}  // namespace chiplane
