#include "import/scalesim_cells.hpp"

#include <algorithm>

#include "config/number.hpp"
#include "config/text.hpp"

namespace chiplane::scalesim {

std::string_view without_remark(std::string_view cell) {
  return config::trimmed(cell.substr(0, cell.find('#', 1)));
}

bool is_number(std::string_view cell) {
  return config::parse_number(without_remark(cell)).has_value();
}

bool holds_a_row(std::string_view cell) {
  int numbers = 0;
  while (!cell.empty() && numbers < 3) {
    const std::string_view word = cell.substr(0, cell.find_first_of(",;|\t "));
    cell.remove_prefix(std::min(word.size() + 1, cell.size()));
    if (!word.empty()) {
      numbers = word.find_first_not_of("0123456789") == std::string_view::npos ? numbers + 1 : 0;
    }
  }
  return numbers == 3;
}

std::string without_grouping(std::string_view cell) {
  const std::size_t first = cell.find_first_of(",.' ");
  if (first == 0 || first > 3 || (cell.size() - first) % 4 != 0) {
    return std::string(cell);
  }
  std::string digits(cell.substr(0, first));
  for (std::size_t mark = first; mark < cell.size(); mark += 4) {
    digits += cell[mark] == cell[first] ? cell.substr(mark + 1, 3) : "?";
  }
  return digits.find_first_not_of("0123456789") == std::string::npos ? digits : std::string(cell);
}

std::optional<std::pair<double, double>> parse_ratio(std::string_view cell) {
  const auto kept = config::parse_number(config::trimmed(config::take_until(cell, ':')));
  const auto block = config::parse_number(without_remark(cell));
  return kept && block ? std::optional(std::pair(*kept, *block)) : std::nullopt;
}

}  // namespace chiplane::scalesim
