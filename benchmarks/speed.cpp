// Times whole runs, under each engine, against the baseline array.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "baseline.hpp"
#include "config/system_file.hpp"
#include "core/core_cache.hpp"
#include "import/workload.hpp"
#include "runtime/run.hpp"
#include "usage.hpp"

namespace chiplane {
namespace {

/// A whole run of the program under the fast engine; the median of a few.
Usage time_fast(const std::string& workload, const std::string& setting) {
  std::array<Usage, 5> runs;
  std::ranges::generate(runs, [&] {
    return usage_of_program(
        {CHIPLANE_PROGRAM, "run", "edge", workload, "--set", setting, "--engine=fast", "--quiet"});
  });
  std::ranges::sort(runs, {}, &Usage::wall);
  return runs[runs.size() / 2];
}

void compare() {
  core_library(core_shape(load_system("edge", {}).chip), false, [](const std::string& notice) {
    throw std::runtime_error(
        "build the default_core target first, or its compiler's memory would "
        "count as the simulator's: " +
        notice);
  });

  // These come first, since a child's peak memory starts from its parent's.
  const std::string frame = "workload.input_size=1920x1088";
  const Usage fast_resnet = time_fast("resnet50", "workload.batch=1");
  const Usage fast_yolo = time_fast("yolov3", frame);

  // The baseline runs before and after, so that a drift in the machine's speed falls on both.
  constexpr Cycles kBaselineCycles = 1'500'000;
  Usage baseline;
  Usage simulation;
  Result result;
  add_time_of([] { run_baseline(kBaselineCycles); }, baseline);
  add_time_of([&] { result = run(load_system("edge", {}), load_workload("resnet50", {}), {}); },
              simulation);
  add_time_of([] { run_baseline(kBaselineCycles); }, baseline);

  const double baseline_macs = 2.0 * kBaselineCycles * kBaselineMacs;
  const auto macs = static_cast<double>(result.macs * result.inferences);
  const auto row = [](const char* name, double done, const Usage& usage) {
    fmt::print("{:<16}{:>8.2f}{:>10.2f}{:>15.2f}{:>10.0f}\n", name, done / 1e9, usage.wall.count(),
               usage.processor.count(), done / usage.wall.count() / 1e6);
  };
  fmt::print("{:<16}{:>8}{:>10}{:>15}{:>10}\n", "", "G MACs", "wall s", "processor s", "M MAC/s");
  row("baseline array", baseline_macs, baseline);
  row("co-simulation", macs, simulation);
  fmt::print("\nThe co-simulation runs at {:.2f} times the baseline ({:.2f} by processor time).\n",
             macs / baseline_macs * (baseline.wall / simulation.wall),
             macs / baseline_macs * (baseline.processor / simulation.processor));
  fmt::print("Its two processes peak at {:.0f} MiB, with what they share counted twice.\n",
             simulation.peak_mebibytes);

  fmt::print("\nThe fast engine, from the program's start to its exit:\n");
  const auto fast_row = [&](const char* name, double done, const Usage& usage) {
    fmt::print(
        "{:<20}{:>7.3f} s, 1/{:.0f} of the baseline's time, {:.0f} MiB in its larger process\n",
        name, usage.wall.count(), done / baseline_macs * (baseline.wall / usage.wall),
        usage.peak_mebibytes);
  };
  fast_row("resnet50", macs, fast_resnet);
  fast_row("yolov3, 1920x1088",
           real(load_workload("yolov3", {parse_override(frame)}).macs() * result.inferences),
           fast_yolo);
}

}  // namespace
}  // namespace chiplane

int main() {
  try {
    chiplane::compare();
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
