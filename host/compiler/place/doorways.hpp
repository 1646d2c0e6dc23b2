#pragma once

#include "compiler/place/stage_plan.hpp"
#include "compiler/place/workshop.hpp"

namespace chiplane {

/// Completes a stage's estimate from that of its layers, with the time in which it waits for
/// tensors to come in and go out. `dedicated` says whether those in SRAM have buffers to
/// themselves.
void estimate_doorways(StagePlan& plan, bool dedicated, Workshop& workshop);

}  // namespace chiplane
