#pragma once

#include "import/onnx/lower/draft.hpp"
#include "model/builder.hpp"

namespace chiplane::onnx_import {

/// Names the draft's layers and appends them, each input just before its first reader.
void assemble(std::deque<Draft::Entry> entries, ModelBuilder& builder);

}  // namespace chiplane::onnx_import
