#pragma once

#include <cmath>

#include "runtime/result.hpp"

namespace chiplane {

/// How far the fast engine's figures lie from the RTL's, as shares of the RTL's total cycles.
struct Disagreement {
  Disagreement(const Result& rtl, const Result& fast)
      : total(std::abs(relative_error(real(rtl.total_cycles), real(fast.total_cycles)))) {
    for (std::size_t chip = 0; chip < rtl.chips.size(); ++chip) {
      for (std::size_t kind = 0; kind < kCycleClassNames.size(); ++kind) {
        const Cycles apart =
            fast.chips[chip].cycles.cycles.at(kind) - rtl.chips[chip].cycles.cycles.at(kind);
        worst_class = std::max(worst_class, real(std::abs(apart)) / real(rtl.total_cycles));
      }
    }
  }

  double total;
  double worst_class = 0;
};

}  // namespace chiplane
