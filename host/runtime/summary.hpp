#pragma once

#include "compiler/outline.hpp"
#include "runtime/result.hpp"
#include "spec/job.hpp"
#include "spec/measurement.hpp"

namespace chiplane {

/// Turns what the platform measured into the figures that users read.
Result summarise(const SystemSpec& system, const Model& model, const Outline& outline,
                 const Job& job, const Measurement& measured);

}  // namespace chiplane
