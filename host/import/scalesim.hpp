#pragma once

#include "import/text_workload.hpp"

namespace chiplane {

/// Reads a SCALE-Sim topology, of convolutions or of GEMMs. Throws `InputError`.
Model read_scalesim_topology(const TextWorkload& file, const WorkloadOptions& options);

}  // namespace chiplane
