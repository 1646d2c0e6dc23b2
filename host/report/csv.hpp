#pragma once

#include <string>

#include "runtime/result.hpp"

namespace chiplane {

/// A header, then one row a layer, with the fields of the JSON report's `layers`.
std::string csv_report(const Result& result);

}  // namespace chiplane
