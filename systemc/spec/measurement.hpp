#pragma once

#include "spec/cycle_class.hpp"
#include "spec/link_usage.hpp"
#include "spec/signature.hpp"
#include "spec/timeline.hpp"

namespace chiplane {

struct ChipMeasurement {
  CycleBreakdown cycles;         // of the array
  CycleBreakdown vector_cycles;  // of the vector unit
  CoreCounters counters;
  Bytes dram_bytes = 0;
  double dram_busy_cycles = 0;
  double port_busy_cycles = 0;  // of the busiest of the core's ports
  LinkUsage from_host;
  LinkUsage to_host;
  LinkUsage to_next;
  LinkUsage from_next;
};

/// What the platform observed in a whole run. Times count from the first input byte.
struct Measurement {
  Cycles start = 0;                  // from reset to that byte
  std::vector<Cycles> output_times;  // of each inference's last byte
  std::vector<ChipMeasurement> chips;
  std::vector<Cycles> layer_cycles;
  std::vector<std::vector<Signature>> signatures;  // of each inference, of each layer
  ByteString outputs;
};

}  // namespace chiplane
