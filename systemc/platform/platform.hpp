#pragma once

#include <filesystem>

#include "spec/engine.hpp"
#include "spec/job.hpp"
#include "spec/measurement.hpp"
#include "spec/run_control.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// Builds the system and runs `job` on it in this process, which can therefore never simulate
/// again; `simulate` has no such limit. Under rtl, `library` is the Verilated core.
Measurement run_platform(Engine engine, const SystemSpec& system, const Job& job,
                         const std::filesystem::path& library, const RunControl& control);

}  // namespace chiplane
