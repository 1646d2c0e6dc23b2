#include "config/csv.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "config/message.hpp"

namespace chiplane::config {
namespace {

constexpr std::string_view kSeparators = ",;\t|";
constexpr std::size_t kMostCells = 200'000;  // without the empty ones that end a row
constexpr std::size_t kSampleBytes = 256 << 10;

/// The cells of the text, were it split at `separator`, that hold only digits.
std::size_t count_numbers(std::string_view text, char separator) {
  std::size_t numbers = 0;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    while (!line.empty() && !line.starts_with('#')) {
      const std::string_view cell = take_until(line, separator);
      const bool is_number = cell.find_first_not_of("0123456789.\" \t") == std::string_view::npos &&
                             cell.find_first_of("0123456789") != std::string_view::npos;
      numbers += is_number ? 1 : 0;
    }
  }
  return numbers;
}

/// Excel's first line `sep=;`. Once split it is a title, so it can stay in the text.
char choose_separator(std::string_view text) {
  constexpr std::string_view kHint = "sep=";
  const std::string_view start = text.substr(text.starts_with('"') ? 1 : 0, kHint.size() + 1);
  if (same_word(start.substr(0, kHint.size()), kHint) &&
      kSeparators.find(start.back()) != std::string_view::npos) {
    return start.back();
  }
  return std::ranges::max(kSeparators, {}, [text](char one) { return count_numbers(text, one); });
}

/// Quotes in a comment need not pair up, so they group nothing.
CsvRow split_comment(std::string_view text, std::size_t line, char separator) {
  CsvRow row{line};
  while (!text.empty()) {
    std::string cell(take_until(text, separator));
    std::erase(cell, '"');
    row.cells.emplace_back(trimmed(cell));
  }
  while (row.cells.back().empty()) {
    row.cells.pop_back();
  }
  return row;
}

class CsvReader {
 public:
  CsvReader(std::string_view text, std::string_view source, char separator)
      : rest_(text), source_(source), separator_(separator) {}

  CsvTable read() {
    CsvTable table{.separator = separator_};
    for (; !rest_.empty(); ++line_) {
      skip_spaces();
      if (is_at_comment()) {
        CsvRow comment = split_comment(take_until(rest_, '\n'), line_, separator_);
        if (comment.cells.size() >= 3) {
          charge(comment.cells.size());
          table.comments.push_back(std::move(comment));
        }
        continue;
      }
      if (CsvRow row = read_row(); !row.cells.empty()) {
        table.rows.push_back(std::move(row));
      }
      take_until(rest_, '\n');
    }
    return table;
  }

 private:
  /// A lone # heads a column of row numbers.
  bool is_at_comment() const {
    return rest_.starts_with("//") ||
           (rest_.starts_with('#') && !rest_.substr(1).starts_with(separator_));
  }

  /// Stops at the end of the line.
  CsvRow read_row() {
    CsvRow row{line_};
    take('#');
    for (std::size_t column = 0; column == 0 || take(separator_); ++column) {
      std::string cell = read_cell();
      row.ends_in_separator = cell.empty();
      if (!cell.empty()) {
        charge(column + 1 - row.cells.size());
        row.cells.resize(column);
        row.cells.push_back(std::move(cell));
      }
    }
    return row;
  }

  std::string read_cell() {
    skip_spaces();
    std::string cell = take('"') ? read_quoted() : "";
    while (!rest_.empty() && rest_.front() != separator_ && rest_.front() != '\n') {
      cell += rest_.front();
      rest_.remove_prefix(1);
    }
    return std::string(trimmed(cell));
  }

  std::string read_quoted() {
    std::string cell;
    while (true) {
      if (rest_.find('"') == std::string_view::npos) {
        refuse("a quote is opened here, and never closed");
      }
      cell += take_until(rest_, '"');
      if (!take('"')) {
        break;
      }
      cell += '"';
    }
    line_ += std::ranges::count(cell, '\n');
    std::ranges::replace(cell, '\n', ' ');
    return cell;
  }

  void charge(std::size_t cells) {
    cells_ += cells;
    if (cells_ > kMostCells) {
      refuse(fmt::format("a table has at most {} cells", kMostCells));
    }
  }

  void skip_spaces() {
    while (take(' ') || (separator_ != '\t' && take('\t'))) {
    }
  }

  bool take(char wanted) {
    const bool is_next = rest_.starts_with(wanted);
    rest_.remove_prefix(is_next ? 1 : 0);
    return is_next;
  }

  [[noreturn]] void refuse(std::string_view problem) const {
    refuse_at(fmt::format("{}:{}", source_, line_), problem);
  }

  std::string_view rest_;
  std::string_view source_;
  char separator_;
  std::size_t line_ = 1;
  std::size_t cells_ = 0;
};

}  // namespace

CsvTable parse_csv(std::string_view text, std::string_view source) {
  const char separator = choose_separator(text.substr(0, kSampleBytes));
  return CsvReader(text, source, separator).read();
}

}  // namespace chiplane::config
