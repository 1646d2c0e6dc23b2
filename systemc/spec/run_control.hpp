#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "spec/units.hpp"

namespace chiplane {

/// Asks for an FST waveform of one core, over cycles [begin, end) counted from reset.
struct WaveRequest {
  std::filesystem::path file;
  Count chip = 0;
  std::optional<Count> core;  // on that chip; without it, the first that works
  Cycles begin = 0;
  Cycles end = 20'000;
};

/// How a simulation is carried out and watched. Nothing here changes a figure.
struct RunControl {
  std::optional<WaveRequest> waves;
  /// Keeps when each unit and wire was at work, and how full each SRAM was.
  bool record = false;
  /// Steps every core one cycle at a time, with no running ahead and no skipping.
  bool lockstep = false;
  /// The most that step cores at once, under rtl.
  Count threads = 1;
  /// Called now and then with the share done, from 0 to 1.
  std::function<void(double)> on_progress = [](double) {};
  /// If set, it is given each inference's outputs in turn, and the measurement holds none.
  std::function<void(std::span<const std::uint8_t>)> on_outputs;
  /// Called while the simulation has no news. It does a piece of work, or returns false.
  std::function<bool()> spare_work = [] { return false; };
  /// Called with a line for the user before a slow step, such as Verilating a new core shape.
  std::function<void(const std::string&)> on_notice = [](const std::string&) {};
};

}  // namespace chiplane
