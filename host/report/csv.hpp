#pragma once

#include <string>

#include "runtime/result.hpp"

namespace chiplane {

/// A header, then one row a layer, with the fields of the JSON report's `layers`.
std::string csv_report(const Result& result);
/// The rows of the rtl result, with the fast engine's cycles and their error.
std::string csv_report(const Comparison& both);

}  // namespace chiplane
