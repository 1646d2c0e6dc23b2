#pragma once

#include "import/text_workload.hpp"

namespace chiplane {

/// Reads a Darknet .cfg, of the original or the YOLOv4 lineage. Throws `InputError`.
Model read_darknet(const TextWorkload& file, const WorkloadOptions& options);

}  // namespace chiplane
