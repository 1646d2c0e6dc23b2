#pragma once

#include <string>
#include <vector>

#include "config/overrides.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// Reads a system file, or else the preset of that name, and applies the overrides in order,
/// skipping those for the workload. Throws `InputError`.
SystemSpec load_system(const std::string& file_or_preset,
                       const std::vector<Override>& overrides = {});

}  // namespace chiplane
