#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <string_view>

#include "spec/units.hpp"

namespace chiplane {

/// What a MAC array is doing in a cycle. Every cycle of a run is in exactly one class.
enum class CycleClass {
  Mac,
  Pipeline,
  WeightLoad,
  Vector,
  SramConflict,
  LinkIn,
  LinkOut,
  Upstream,
  Downstream,
  Exchange,
  Dram,
  Host,
  Idle,
};

/// In the order of `CycleClass`.
inline constexpr std::array<std::string_view, 13> kCycleClassNames = {
    "mac",      "pipeline",   "weight_load", "vector", "sram_conflict", "link_in", "link_out",
    "upstream", "downstream", "exchange",    "dram",   "host",          "idle"};

struct CycleBreakdown {
  std::array<Cycles, kCycleClassNames.size()> cycles{};

  Cycles& operator[](CycleClass kind) { return cycles.at(static_cast<std::size_t>(kind)); }
  Cycles operator[](CycleClass kind) const { return cycles.at(static_cast<std::size_t>(kind)); }
  Cycles total() const { return std::accumulate(cycles.begin(), cycles.end(), Cycles{0}); }
  CycleBreakdown& operator+=(const CycleBreakdown& more) {
    std::ranges::transform(cycles, more.cycles, cycles.begin(), std::plus{});
    return *this;
  }
  Cycles transfer_stalls() const {
    return (*this)[CycleClass::LinkIn] + (*this)[CycleClass::LinkOut];
  }
};

/// How a core's matrix or vector unit spent a run.
struct UnitCycles {
  CycleBreakdown classes;
  /// The `Exchange` cycles in which the other cores were ready, and the data was on its way.
  Cycles in_transit = 0;
};

}  // namespace chiplane
