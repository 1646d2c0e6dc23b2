#pragma once

#include "spec/job.hpp"
#include "spec/measurement.hpp"
#include "spec/run_control.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// Runs `job` through the RTL. SystemC elaborates only once a process, so each call forks.
/// Throws `SimulationError` on a failed assertion or a deadlock.
Measurement simulate(const SystemSpec& system, const Job& job, const RunControl& control);

}  // namespace chiplane
