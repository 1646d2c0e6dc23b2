#pragma once

#include "import/text_workload.hpp"

namespace chiplane {

/// Reads our own format. Throws `InputError`.
Model read_yaml_workload(const TextWorkload& file, const WorkloadOptions& options);

}  // namespace chiplane
