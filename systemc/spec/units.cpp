#include "spec/units.hpp"

#include <cmath>

namespace chiplane {

Cycles to_cycles(Seconds time, Frequency clock) {
  // 10 ns at 1 GHz is ten cycles, even where the product comes out a hair above ten.
  constexpr double kRoundingError = 1e-6;
  return static_cast<Cycles>(std::ceil(time.count() * clock.hertz - kRoundingError));
}

std::string exact_size(Bytes size) {
  for (const auto& [unit, name] : {std::pair{kGiB, " GiB"}, {kMiB, " MiB"}, {kKiB, " KiB"}}) {
    if (size != 0 && size % unit == 0) {
      return std::to_string(size / unit) + name;
    }
  }
  return std::to_string(size) + " B";
}

}  // namespace chiplane
