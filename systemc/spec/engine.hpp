#pragma once

#include <string_view>

#include "spec/units.hpp"

namespace chiplane {

/// How finely the fast engine follows one inference of one queue. Where the work has more parts
/// than these, it takes several that are alike as one, so its cost does not grow with their number.
struct Resolution {
  /// Trains of packets, beyond the two of each transfer.
  Count trains = 1024;
  /// Runs of weight tiles, beyond the few of each instruction.
  Count rounds = 8192;
};

/// What simulates the cores.
struct Engine {
  enum class Kind { Rtl, Fast };

  Kind kind = Kind::Rtl;
  Resolution resolution;

  bool is_rtl() const { return kind == Kind::Rtl; }
  std::string_view name() const { return is_rtl() ? "rtl" : "fast"; }
};

}  // namespace chiplane
