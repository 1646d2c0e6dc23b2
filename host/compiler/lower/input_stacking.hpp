#pragma once

#include "compiler/lower/kernel.hpp"

// The array takes one run of bytes a cycle, and a kernel row of a three-channel image is a short
// one. So the host may interleave, for each output row of the first layer, the input rows under
// it: channel `tap_y x channels + c` of the stacked input is channel `c` of the tap's row. The
// whole window is then one run. The price is that overlapping rows are sent more than once.
namespace chiplane {

/// Whether the first layer gains by it, and the host link keeps up.
bool stacking_pays(const Model& model, const SystemSpec& system);

Kernel with_stacked_input(Kernel kernel);

/// One inference's input, stacked. Rows of padding hold `zero`.
ByteString stack_input(const Model& model, const ByteString& input, std::uint8_t zero);

}  // namespace chiplane
