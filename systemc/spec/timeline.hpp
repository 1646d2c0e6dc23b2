#pragma once

#include <utility>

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

  Cycles busiest_unit() const { return std::max(matrix_busy, vector_busy); }
  Count macs() const { return matrix_macs + vector_macs; }
};

/// When a grant reached the sender's chip; `kNever` for one that a send still waits for.
struct Grant {
  Cycles time = 0;
  Count receiver = kHost;

  bool operator==(const Grant&) const = default;
  bool operator<(const Grant& other) const {
    return std::pair(time, receiver) < std::pair(other.time, other.receiver);
  }
};

/// Everything that one core did in a run.
struct Timeline {
  PerQueue<std::vector<Span>> spans;
  /// For each send to other cores, the last of their grants.
  std::vector<Grant> granted;
  /// For each load up to the last shared one, how long it waited for other cores to ask too.
  std::vector<Cycles> partner_waits;
  CoreCounters counters;
};

}  // namespace chiplane
