#pragma once

#include <nlohmann/json_fwd.hpp>

#include "spec/system.hpp"

namespace chiplane {

/// The system with every default filled in. Saved as a system file, it loads to the same spec.
nlohmann::ordered_json to_json(const SystemSpec& system);

}  // namespace chiplane
