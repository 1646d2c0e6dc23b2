#pragma once

#include "compiler/lower/kernel.hpp"

namespace chiplane {

/// How finely the kernels of layer `id` let its output be divided.
Grain grain_of(const Graph& graph, LayerId id, const ArraySpec& array);

}  // namespace chiplane
