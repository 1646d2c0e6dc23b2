#pragma once

#include "spec/units.hpp"

namespace chiplane {

inline constexpr Count kBaselineMacs = 1024;

/// Clocks the baseline array for `cycles` cycles with every MAC busy, and checks its sums.
void run_baseline(Cycles cycles);

}  // namespace chiplane
