#pragma once

#include <functional>
#include <string>

namespace chiplane {

using Reporter = std::function<void(std::string_view)>;

/// Runs `work` in a forked process and returns what it returns. What it reports reaches
/// `on_report` in this process, and what it throws is thrown here, as `InputError` or else as
/// `SimulationError`. The child's standard output goes to standard error, and it dies with its
/// parent. While no report waits, this process calls `spare_work`, until that has nothing to do.
std::string run_in_child(
    const std::function<std::string(const Reporter&)>& work, const Reporter& on_report,
    const std::function<bool()>& spare_work = [] { return false; });

}  // namespace chiplane
