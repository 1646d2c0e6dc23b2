#pragma once

#include "spec/engine.hpp"
#include "spec/job.hpp"
#include "spec/measurement.hpp"
#include "spec/run_control.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// Runs `job`, which needs its data under rtl. SystemC elaborates only once a process, so each call
/// forks. Throws `SimulationError` on a failed assertion or a deadlock.
Measurement simulate(Engine engine, const SystemSpec& system, const Job& job,
                     const RunControl& control);

}  // namespace chiplane
