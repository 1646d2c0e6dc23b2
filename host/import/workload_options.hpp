#pragma once

#include <optional>
#include <vector>

#include "config/overrides.hpp"
#include "model/model.hpp"

namespace chiplane {

/// What the `workload.*` overrides ask of a workload, whatever its format.
struct WorkloadOptions {
  std::optional<Count> batch;
  std::optional<Pair> input_size;
};

/// Skips the overrides that are for the system. Throws `InputError`.
WorkloadOptions read_workload_options(const std::vector<Override>& overrides);

}  // namespace chiplane
