#pragma once

#include <string>
#include <string_view>
#include <vector>

// Lays out text for a terminal. Whatever goes in is made printable, so that a name from a user's
// file can neither break a line nor command the terminal.
namespace chiplane {

inline constexpr std::size_t kPageWidth = 100;

/// `text` with its control characters spelt out, except for its line breaks.
std::string printable_lines(std::string_view text);

/// `text` in at most `width` columns, with "..." for its middle when it is longer.
std::string shortened(std::string_view text, std::size_t width);

/// `text` broken at spaces into lines that fit the page. The first starts with `lead`, and the
/// others are indented as far.
std::string paragraph(std::string_view lead, std::string_view text);

/// A blank line, a heading, and a paragraph for each item; nothing if there are none.
std::string bulleted(std::string_view heading, const std::vector<std::string>& items);

enum class Align { Left, Right };

/// Indented rows, in columns as wide as their widest cell.
class Table {
 public:
  explicit Table(std::vector<Align> columns) : columns_(std::move(columns)) {}

  /// A row may leave out its last cells.
  void add(std::vector<std::string> row);
  /// Whole lines, already typeset, that follow the last row and widen no column.
  void add_lines(const std::string& lines);
  std::string text() const;

 private:
  std::vector<Align> columns_;
  std::vector<std::vector<std::string>> rows_;
  std::vector<std::string> lines_after_;  // each row
};

}  // namespace chiplane
