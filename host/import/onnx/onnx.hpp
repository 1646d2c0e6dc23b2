#pragma once

#include "config/source.hpp"
#include "import/workload_options.hpp"
#include "model/model.hpp"

namespace chiplane {

/// Whether it starts as an ONNX model does, or is named like one and is not text of another format.
bool is_onnx(const config::Source& source);

/// Throws `InputError`, naming the file and the node.
Model read_onnx(const config::Source& source, const WorkloadOptions& options);

}  // namespace chiplane
