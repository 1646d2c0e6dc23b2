#pragma once

#include <functional>

#include "import/workload_options.hpp"

namespace chiplane {

using WorkloadReader = std::function<Model(const WorkloadOptions&)>;

/// `read(options)`. If that is refused at the `input_size` asked for, the message goes on to give
/// the nearest round size at which it is not.
Model read_or_suggest_size(const WorkloadReader& read, const WorkloadOptions& options);

}  // namespace chiplane
