#pragma once

#include <functional>
#include <string>
#include <vector>

#include "spec/units.hpp"

namespace chiplane {

struct Usage {
  Seconds wall{0};
  Seconds processor{0};
  double peak_mebibytes = 0;
};

/// Counts this process and its children together.
void add_time_of(const std::function<void()>& work, Usage& total);

/// Runs a program, and drops its output. The peak is that of the largest of its processes.
Usage usage_of_program(std::vector<std::string> command);

}  // namespace chiplane
