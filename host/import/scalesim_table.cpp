#include "import/scalesim_table.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "config/message.hpp"
#include "import/scalesim_cells.hpp"

namespace chiplane::scalesim {
namespace {

using config::CsvRow;
using config::quote;

Count count_numbers(const CsvRow& row) { return std::ranges::count_if(row.cells, is_number); }

std::string label_of(const CsvRow& row) {
  const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
  return fmt::format("{} on line {}", quote(*first), row.line);
}

/// The header that a comment spells out. A list of the sizes alone leaves room for the names.
CsvRow as_header(CsvRow comment, const std::vector<CsvRow>& rows) {
  const auto below = std::ranges::upper_bound(rows, comment.line, {}, &CsvRow::line);
  const auto layout = read_header(comment, "");
  if (layout && !layout->positions.contains(Column::Name) && below != rows.end() &&
      !is_number(below->cell(0))) {
    comment.cells.insert(comment.cells.begin(), std::string(heading_of(Column::Name)));
  }
  return comment;
}

class TableReader {
 public:
  TableReader(config::CsvTable table, const std::string& source, Remarks& remarks)
      : table_(std::move(table)), source_(source), remarks_(remarks) {}

  void read(const LayerVisitor& visit) {
    read_comments();
    const auto start = find_start();
    for (auto row = table_.rows.cbegin(); row != start; ++row) {
      skip(*row);
    }
    for (auto row = start; row != table_.rows.end(); ++row) {
      if (auto header = header_in(*row)) {
        use_header(*row, *std::move(header));
      } else if (is_total(*row)) {
        remarks_.add("Rows of totals are skipped", quote(layout_.cell(*row, Column::Name)));
      } else if (is_title(*row)) {
        refuse_unsplit(*row);
        skip(*row);
      } else if (!repeats_unknown_header(*row, start)) {
        first_layer_ = first_layer_ == nullptr ? &*row : first_layer_;
        visit(*row, layout_);
      }
    }
  }

 private:
  using Iterator = std::vector<CsvRow>::const_iterator;

  std::optional<Layout> header_in(const CsvRow& row) const {
    return read_header(row, place_of(row, source_));
  }

  /// Where no row is a header, a comment may be.
  void read_comments() {
    std::vector<CsvRow>& rows = table_.rows;
    has_header_row_ =
        std::ranges::any_of(rows, [&](auto& row) { return header_in(row).has_value(); });
    std::vector<CsvRow> headers;
    for (const CsvRow& comment : table_.comments) {
      if (!has_header_row_ && is_whole_header(comment)) {
        remarks_.add("A comment that names the columns is their header", label_of(comment));
        headers.push_back(as_header(comment, rows));
      } else if (count_numbers(comment) > 0) {
        remarks_.add("Rows that start with # or // are comments, and are skipped",
                     label_of(comment));
      }
    }
    rows.insert(rows.end(), headers.begin(), headers.end());
    std::ranges::inplace_merge(rows, rows.end() - std::ssize(headers), {}, &CsvRow::line);
  }

  /// The header, or without one the first row with numbers, which then sets the layout.
  Iterator find_start() {
    const auto& rows = table_.rows;
    const auto start = std::ranges::find_if(
        rows, [&](const CsvRow& row) { return count_numbers(row) >= 3 || header_in(row); });
    if (start == rows.end() || header_in(*start)) {
      return start;
    }
    use_layout(usual_layout(count_numbers(*start) <= 4 && !is_number(start->cell(7))));
    return std::ranges::find_if(rows, [](const CsvRow& row) { return count_numbers(row) > 0; });
  }

  void use_header(const CsvRow& row, Layout header) {
    if (layout_.headings.empty() && first_layer_ != nullptr && has_header_row_) {
      config::refuse_at(
          place_of(*first_layer_, source_),
          "found numbers above the header; move this row below it, or start it with #");
    }
    if (!layout_.headings.empty() && layout_.headings != header.headings) {
      remarks_.add("These rows are further headers, and not layers", label_of(row));
    }
    use_layout(std::move(header));
  }

  void use_layout(Layout layout) {
    layout_ = std::move(layout);
    for (const Column column :
         layout_.is_by_position ? layout_.required() : std::vector<Column>()) {
      remarks_.add("No header names them all, so the columns after the name are taken to be",
                   std::string(heading_of(column)));
    }
  }

  void skip(const CsvRow& row) {
    if (!config::lowercase(row.cell(0)).starts_with("sep=")) {
      remarks_.add("Rows that give no layer's sizes are skipped", label_of(row));
    }
  }

  void refuse_unsplit(const CsvRow& row) const {
    if (const auto cell = std::ranges::find_if(row.cells, holds_a_row); cell != row.cells.end()) {
      config::refuse_at(place_of(row, source_),
                        fmt::format("found {} in one cell; expected {} between cells, as elsewhere",
                                    quote(*cell), quote({&table_.separator, 1})));
    }
  }

  /// Text in place of a size, such as "tbd" or "#REF!", is a layer that someone has yet to finish.
  bool is_title(const CsvRow& row) const {
    return std::ranges::all_of(layout_.positions, [&](const auto& column) {
      const std::string_view cell = row.cell(column.second);
      return column.first == Column::Name || cell.empty() || cell.starts_with("# ");
    });
  }

  bool is_total(const CsvRow& row) const {
    return config::is_one_of(layout_.cell(row, Column::Name),
                             {"total", "total:", "totals", "subtotal", "grand total"});
  }

  bool repeats_unknown_header(const CsvRow& row, Iterator start) const {
    return layout_.headings.empty() && start != table_.rows.begin() &&
           row.cells == std::prev(start)->cells;
  }

  config::CsvTable table_;
  const std::string& source_;
  Remarks& remarks_;
  Layout layout_;
  bool has_header_row_ = false;
  const CsvRow* first_layer_ = nullptr;
};

}  // namespace

void for_each_layer_row(config::CsvTable table, const std::string& source, Remarks& remarks,
                        const LayerVisitor& visit) {
  TableReader(std::move(table), source, remarks).read(visit);
}

std::string place_of(const config::CsvRow& row, std::string_view source) {
  return fmt::format("{}:{}", source, row.line);
}

}  // namespace chiplane::scalesim
