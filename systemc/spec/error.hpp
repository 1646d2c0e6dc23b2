#pragma once

#include <stdexcept>

namespace chiplane {

/// Bad input or usage. The message gives the place, what was found and what is allowed.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The workload does not fit. The message gives the layer, the shortfall and a size that fits.
struct FitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The simulation failed: wrong data, a failed assertion or a deadlock.
struct SimulationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace chiplane
