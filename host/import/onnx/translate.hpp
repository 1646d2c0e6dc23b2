#pragma once

#include "import/onnx/file/model_file.hpp"
#include "import/onnx/flow/dataflow.hpp"
#include "import/workload_options.hpp"

namespace chiplane::onnx_import {

/// Infers every shape and folds every constant. The result is linked, and refers to `file`.
Dataflow translate(const ModelFile& file, const WorkloadOptions& options);

}  // namespace chiplane::onnx_import
