#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/yaml.hpp"

namespace chiplane::config {

struct ScaleSimSystem {
  YamlNode root;                      // as a system file would give it
  std::vector<std::string> warnings;  // "place: what is not simulated as the file asks"
};

/// Reads a configuration of SCALE-Sim 1, 2 or 3. Throws `InputError`.
ScaleSimSystem read_scalesim_system(std::string_view text, std::string_view source);

}  // namespace chiplane::config
