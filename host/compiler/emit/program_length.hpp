#pragma once

#include "compiler/plan.hpp"

namespace chiplane {

/// Throws `InputError` where a plan's estimate shows a program to be far too long, which spares the
/// work of emitting it.
void check_length(const Model& model, const Plan& plan, const SystemSpec& system);

/// Throws `InputError` for a stage whose chip's programs are too long, with an SRAM size at which
/// none is.
[[noreturn]] void refuse_length(const Model& model, const StagePlan& stage,
                                const SystemSpec& system);

}  // namespace chiplane
