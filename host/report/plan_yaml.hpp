#pragma once

#include <string>

#include "runtime/preview.hpp"

namespace chiplane {

/// The plan file that `read_plan` reads as the same layout. What follows from that is in comments.
std::string plan_yaml(const Preview& plan);

}  // namespace chiplane
