#pragma once

#include <fmt/core.h>

#include "support/scenario.hpp"

namespace chiplane {

/// Cores of 1 MiB with ports of 32 bytes a cycle; a link and DRAM of 16, and no headers on the
/// link.
inline SystemSpec plain_system(Count chips, Count cores, const Settings& more = {}) {
  Settings settings{fmt::format("chips={}", chips), fmt::format("chip.cores={}", cores),
                    fmt::format("chip.sram.size={}MiB", cores), "link.encoding=1",
                    "link.header=0B"};
  settings.insert(settings.end(), more.begin(), more.end());
  return edge_with(settings);
}

}  // namespace chiplane
