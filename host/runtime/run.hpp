#pragma once

#include "model/model.hpp"
#include "runtime/result.hpp"
#include "spec/run_control.hpp"

namespace chiplane {

struct RunOptions {
  Count inferences = 4;
  std::uint64_t seed = 1;
  RunControl control;
};

/// Compiles `model` for `system`, runs it through the RTL, and checks every layer against the
/// reference. Throws `InputError`, `FitError` or `SimulationError`, so a result is always verified.
Result run(const SystemSpec& system, const Model& model, const RunOptions& options);

}  // namespace chiplane
