#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace chiplane::config {

struct CsvRow {
  std::size_t line = 0;            // counted from 1
  std::vector<std::string> cells;  // trimmed and unquoted; the last is not empty
  bool ends_in_separator = false;

  /// Empty past the end of the row.
  std::string_view cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
};

struct CsvTable {
  char separator = ',';
  std::vector<CsvRow> rows;  // without blank ones and comments
  /// Those of three cells or more, which may be rows too. The first cell keeps its # or //.
  std::vector<CsvRow> comments;
};

/// Splits at commas, semicolons, tabs or bars: whichever a first line `sep=` gives, or else
/// whichever leaves the most numbers. Throws `InputError`.
CsvTable parse_csv(std::string_view text, std::string_view source);

}  // namespace chiplane::config
