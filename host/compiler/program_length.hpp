#pragma once

#include "compiler/plan.hpp"

namespace chiplane {

/// Bounds on a number of instructions.
struct Length {
  Count least = 0;
  Count most = 0;

  Length& operator+=(const Length& more) {
    least += more.least;
    most += more.most;
    return *this;
  }
};

/// The length of the chip's program, without the work of emitting it.
Length program_length(const Graph& graph, const ChipPlan& chip, const SystemSpec& system);

/// Throws `InputError` for a chip whose program is too long, with an SRAM size at which none is.
[[noreturn]] void refuse_length(const Model& model, const Graph& graph, const ChipPlan& chip,
                                const SystemSpec& system);

}  // namespace chiplane
