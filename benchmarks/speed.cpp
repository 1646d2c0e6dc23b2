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
void time_fast(const char* name, const std::vector<std::string>& workload, double macs,
               double baseline_rate) {
  std::vector<std::string> command{CHIPLANE_PROGRAM, "run", "edge", "--engine=fast", "--quiet"};
  command.insert(command.end(), workload.begin(), workload.end());
  std::array<Usage, 5> runs;
  std::ranges::generate(runs, [&] { return usage_of_program(command); });
  std::ranges::sort(runs, {}, &Usage::wall);
  const Usage& median = runs[runs.size() / 2];
  fmt::print(
      "{:<20}{:>8.3f} s, 1/{:.0f} of the baseline's time, {:.0f} MiB in its larger process\n", name,
      median.wall.count(), macs / baseline_rate / median.wall.count(), median.peak_mebibytes);
}

void compare() {
  core_library(core_shape(load_system("edge", {}).chip), false, [](const std::string& notice) {
    throw std::runtime_error(
        "build the default_core target first, or its compiler's memory would "
        "count as the simulator's: " +
        notice);
  });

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
  const double baseline_rate = baseline_macs / baseline.wall.count();
  const std::string frame = "workload.input_size=1920x1088";
  time_fast("resnet50", {"resnet50"}, macs, baseline_rate);
  time_fast("yolov3, 1920x1088", {"yolov3", "--set", frame},
            real(load_workload("yolov3", {parse_override(frame)}).macs() * result.inferences),
            baseline_rate);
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
