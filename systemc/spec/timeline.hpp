#pragma once

#include "spec/program.hpp"

namespace chiplane {

/// The cycles [begin, end) in which an instruction held its unit. Others see it retired at `end`.
struct Span {
  Cycles begin = 0;
  Cycles end = 0;
};

/// The core's own counters.
struct CoreCounters {
  Cycles mac = 0;
  Cycles weight_wait = 0;
  Cycles bank_wait = 0;
  Cycles matrix_busy = 0;
  Cycles vector_busy = 0;
  Count matrix_macs = 0;
  Count vector_macs = 0;
};

/// Everything that one core did in a run.
struct Timeline {
  PerQueue<std::vector<Span>> spans;
  /// For each send to another chip, when the receiver's grant reached this chip.
  std::vector<Cycles> granted;
  CoreCounters counters;
};

}  // namespace chiplane
