#pragma once

#include "compiler/lower/kernel.hpp"

namespace chiplane {

/// Gives each layer to the chip's units.
Graph lower(const Model& model, const ChipSpec& chip, bool stack_input);

}  // namespace chiplane
