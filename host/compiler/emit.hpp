#pragma once

#include "compiler/plan.hpp"
#include "spec/job.hpp"

namespace chiplane {

/// The programs that carry out `plan`, and the host's side of them, without any data.
/// An inference's outputs return to the host one after another, in the model's order.
Job emit(const Model& model, const Plan& plan, const SystemSpec& system, Count inferences);

}  // namespace chiplane
