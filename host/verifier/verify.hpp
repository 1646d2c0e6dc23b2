#pragma once

#include "spec/job.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// Proves, from the programs alone and for any timing and any number of inferences, that every wait
/// is answered, that no two accesses race, and that nothing reads SRAM that nothing wrote.
/// Otherwise throws a `SimulationError` that names the core, the instructions and the bytes.
void verify_programs(const Job& job, const SystemSpec& system);

}  // namespace chiplane
