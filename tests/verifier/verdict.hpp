#pragma once

#include "spec/error.hpp"
#include "verifier/verify.hpp"

namespace chiplane {

inline constexpr const char* kAccepted = "accepted";

/// The verifier's message, or `kAccepted`.
inline std::string verdict_on(const Job& job, const SystemSpec& system) {
  try {
    verify_programs(job, system);
  } catch (const SimulationError& error) {
    return error.what();
  }
  return kAccepted;
}

}  // namespace chiplane
