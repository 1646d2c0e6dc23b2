#pragma once

#include <optional>
#include <string_view>

namespace chiplane::config {

/// Removes a decimal number from the front of `text`, and returns it times 10^`shift`, rounded
/// once. It takes a sign, a fraction and an exponent; `010` is ten, and the locale plays no part.
std::optional<double> take_number(std::string_view& text, int shift = 0);

/// The number that is all of `text`.
std::optional<double> parse_number(std::string_view text);

}  // namespace chiplane::config
