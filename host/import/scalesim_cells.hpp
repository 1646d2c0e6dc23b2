#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace chiplane::scalesim {

/// The cell without a closing comment. A spreadsheet's error, such as #REF!, is not one.
std::string_view without_remark(std::string_view cell);

bool is_number(std::string_view cell);

/// Whether the cell has three numbers in a row, as a row that was not split has.
bool holds_a_row(std::string_view cell);

/// "12,544" and "12 544" as "12544". Any other text stays as it is.
std::string without_grouping(std::string_view cell);

/// The terms of "2:4".
std::optional<std::pair<double, double>> parse_ratio(std::string_view cell);

}  // namespace chiplane::scalesim
