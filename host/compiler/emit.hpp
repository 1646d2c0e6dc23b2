#pragma once

#include "compiler/plan.hpp"
#include "model/parameters.hpp"
#include "spec/job.hpp"

namespace chiplane {

/// The programs that carry out `plan`, and the host's side of them, for one inference an input.
/// An inference's outputs return to the host one after another, in the model's order.
Job emit(const Model& model, const Parameters& parameters, const Plan& plan,
         const SystemSpec& system, const std::vector<ByteString>& inputs);

}  // namespace chiplane
