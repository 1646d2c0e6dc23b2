#include "report/typeset.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/message.hpp"

namespace chiplane {
namespace {

using config::printable;

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/// fmt knows which characters take two columns, and tells only by how much it pads.
std::size_t columns_of(std::string_view text) {
  const std::size_t field = 2 * text.size();
  const std::size_t padding = fmt::formatted_size("{:{}}", text, field) - text.size();
  return field - padding;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

}  // namespace

std::string printable_lines(std::string_view text) {
  std::string shown;
  for (const std::string_view line : split(text, '\n')) {
    shown += printable(line) + '\n';
  }
  shown.pop_back();
  return shown;
}

std::string shortened(std::string_view text, std::size_t width) {
  std::string whole = printable(text);
  if (columns_of(whole) <= width) {
    return whole;
  }
  // Generated names tend to differ at their ends, so both ends stay.
  const std::size_t half = (width - 3) / 2;
  std::size_t head_end = half;
  std::size_t tail_begin = whole.size() - (width - 3 - half);
  while (is_continuation(whole[head_end])) {
    --head_end;
  }
  while (is_continuation(whole[tail_begin])) {
    ++tail_begin;
  }
  return whole.substr(0, head_end) + "..." + whole.substr(tail_begin);
}

std::string paragraph(std::string_view lead, std::string_view text) {
  const std::string words = printable(text);
  std::string lines(lead);
  std::size_t column = lead.size();
  for (const std::string_view word : split(words, ' ')) {
    if (column > lead.size() && column + 1 + columns_of(word) > kPageWidth) {
      lines += '\n' + std::string(lead.size(), ' ');
      column = lead.size();
    } else if (column > lead.size()) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += columns_of(word);
  }
  return lines + '\n';
}

std::string bulleted(std::string_view heading, const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : '\n' + std::string(heading) + '\n';
  for (const std::string& item : items) {
    text += paragraph("  - ", item);
  }
  return text;
}

void Table::add(std::vector<std::string> row) {
  std::ranges::transform(row, row.begin(), printable);
  row.resize(columns_.size());
  rows_.push_back(std::move(row));
  lines_after_.emplace_back();
}

void Table::add_lines(const std::string& lines) { lines_after_.back() += lines; }

std::string Table::text() const {
  std::vector<std::size_t> widths(columns_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], columns_of(row[i]));
    }
  }
  std::string lines;
  for (auto after = lines_after_.begin(); const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - columns_of(row[i]), ' ');
      line += "  " + (columns_[i] == Align::Left ? row[i] + padding : padding + row[i]);
    }
    lines += line.substr(0, line.find_last_not_of(' ') + 1) + '\n' + *after++;
  }
  return lines;
}

}  // namespace chiplane
