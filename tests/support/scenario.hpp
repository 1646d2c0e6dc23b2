#pragma once

#include <string>
#include <vector>

#include "config/system_file.hpp"
#include "import/workload.hpp"
#include "support/temp_dir.hpp"

namespace chiplane {

using Settings = std::vector<std::string>;

inline std::vector<Override> overrides_of(const Settings& settings) {
  std::vector<Override> overrides;
  for (const std::string& setting : settings) {
    overrides.push_back(parse_override(setting));
  }
  return overrides;
}

inline SystemSpec edge_with(const Settings& settings) {
  return load_system("edge", overrides_of(settings));
}

/// Two chips with 1 MiB of SRAM and no DRAM, and a link of exactly 16 bytes a cycle.
inline SystemSpec small_system(const Settings& more = {}) {
  Settings settings{"chip.sram.size=1MiB", "chip.dram=none", "link.encoding=1", "link.header=0B"};
  settings.insert(settings.end(), more.begin(), more.end());
  return edge_with(settings);
}

inline Model model_of(const std::string& yaml, const Settings& settings = {}) {
  const TempDir folder;
  return load_workload(folder.write("workload.yaml", yaml), overrides_of(settings));
}

/// Each layer has 16,777,216 MACs, and 65,536 bytes lie between them.
inline constexpr const char* kTwoDenseLayers = R"(
input: [256, 256]
layers:
  - {name: first, op: dense, out: 256}
  - {name: second, op: dense, out: 256}
)";

/// Every op, with sizes that suit no array.
inline constexpr const char* kEveryOp = R"(
input: [19, 22, 3]
batch: 2
layers:
  - {name: stem, op: conv, out: 21, kernel: 3, pad: 1, activation: relu}
  - {name: wide, op: conv, out: 42, kernel: [3, 2], dilation: 2, pad: same, groups: 3, activation: leaky}
  - {name: depthwise, op: conv, out: 42, kernel: 3, pad: 1, groups: 42, activation: relu6}
  - {name: sum, op: add, from: [wide, depthwise], activation: relu}
  - {name: down, op: maxpool, kernel: [1, 2], stride: [1, 2]}
  - {name: squeeze, op: conv, out: 45, kernel: 1}
  - {name: up, op: upsample, scale: [1, 2]}
  - {name: joined, op: concat, from: [up, stem]}
  - {name: strided, op: conv, out: 50, kernel: 3, stride: 2, activation: relu}
  - {name: mean, op: avgpool, kernel: 3, stride: 3, pad: 1}
  - {name: flat, op: flatten}
  - {name: scores, op: dense, out: 37}
)";

}  // namespace chiplane
