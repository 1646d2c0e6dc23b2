// Times the demo, from reading its presets to its verified result, against the baseline array.

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <sys/resource.h>

#include "baseline.hpp"
#include "config/system_file.hpp"
#include "core/core_cache.hpp"
#include "import/workload.hpp"
#include "runtime/run.hpp"

namespace chiplane {
namespace {

struct Usage {
  Seconds wall{0};
  Seconds processor{0};
  double peak_mebibytes = 0;
};

/// Of this process and its children together.
Usage usage_now() {
  Usage total{.wall = std::chrono::steady_clock::now().time_since_epoch()};
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      total.processor +=
          std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
    }
    total.peak_mebibytes += static_cast<double>(usage.ru_maxrss) / 1024;
  }
  return total;
}

void add_time_of(const std::function<void()>& work, Usage& total) {
  const Usage before = usage_now();
  work();
  const Usage after = usage_now();
  total.wall += after.wall - before.wall;
  total.processor += after.processor - before.processor;
  total.peak_mebibytes = after.peak_mebibytes;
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
