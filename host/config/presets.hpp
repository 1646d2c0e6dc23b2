#pragma once

#include <string>
#include <vector>

namespace chiplane {

/// A file under configs/, built into the program.
struct Preset {
  std::string kind;  // "system", "workload" or "link"
  std::string name;
  std::string description;
};

/// Systems, then workloads, then links; each by name.
std::vector<Preset> list_presets();

}  // namespace chiplane
