#pragma once

#include "spec/units.hpp"

namespace chiplane {

/// What one direction of a link carried in a run.
struct LinkUsage {
  Bytes payload_bytes = 0;
  Bytes wire_bytes = 0;
  double busy_cycles = 0;
  /// The least time in which its credits could have carried those packets.
  double credit_cycles = 0;
};

}  // namespace chiplane
