#include "import/scalesim_rows.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "config/field.hpp"
#include "config/number.hpp"
#include "import/scalesim_cells.hpp"

namespace chiplane::scalesim {
namespace {

using config::CsvRow;
using config::quote;

constexpr std::size_t kMostLayerRows = kMaxLayers / 2;  // each has an input too
constexpr std::size_t kLongestLayerName = 1'000;

/// A GEMM's row is still valid without the last digits of its K.
bool seems_cut_short(const std::vector<CsvRow>& rows) {
  return rows.size() > 3 && is_number(rows.back().cells.back()) &&
         std::ranges::find(rows, false, &CsvRow::ends_in_separator) == rows.end() - 1;
}

class RowReader {
 public:
  RowReader(const config::CsvTable& table, const std::string& source, Remarks& remarks)
      : table_(table), source_(source), remarks_(remarks) {}

  std::vector<Row> read() {
    std::vector<Row> rows;
    for (auto row = find_start(); row != table_.rows.end(); ++row) {
      if (auto header = read_header(*row, place_of(*row))) {
        if (!rows.empty() && layout_.headings.empty()) {
          config::refuse_at(
              rows.front().place,
              "found numbers above the header; move this row below it, or start it with #");
        }
        use_layout(*std::move(header));
      } else if (is_total(*row)) {
        remarks_.add("Rows of totals are skipped", quote(layout_.cell(*row, Column::Name)));
      } else if (is_title(*row)) {
        skip_title(*row);
      } else if (rows.size() < kMostLayerRows) {
        rows.push_back(read_row(*row));
      } else {
        config::refuse_at(place_of(*row),
                          fmt::format("a topology has at most {} layers", kMostLayerRows));
      }
    }
    if (rows.empty()) {
      config::refuse_at(source_,
                        "found no layers; expected the rows of a SCALE-Sim topology, with commas, "
                        "semicolons or tabs between their cells");
    }
    return rows;
  }

 private:
  /// The header, or without one the first row with numbers, which then sets the layout.
  std::vector<CsvRow>::const_iterator find_start() {
    const auto numbers = [](const CsvRow& row) {
      return std::ranges::count_if(row.cells, is_number);
    };
    const auto& rows = table_.rows;
    const auto start = std::ranges::find_if(rows, [&](const CsvRow& row) {
      return numbers(row) >= 3 || read_header(row, place_of(row));
    });
    if (start == rows.end() || read_header(*start, place_of(*start))) {
      return start;
    }
    use_layout(usual_layout(numbers(*start) <= 4 && !is_number(start->cell(7))));
    return std::ranges::find_if(rows, [&](const CsvRow& row) { return numbers(row) > 0; });
  }

  void use_layout(Layout layout) {
    layout_ = std::move(layout);
    for (const Column column :
         layout_.is_by_position ? layout_.required() : std::vector<Column>()) {
      remarks_.add("No header names them all, so the columns after the name are taken to be",
                   std::string(heading_of(column)));
    }
  }

  void skip_title(const CsvRow& row) {
    if (const auto cell = std::ranges::find_if(row.cells, holds_a_row); cell != row.cells.end()) {
      config::refuse_at(place_of(row),
                        fmt::format("found {} in one cell; expected {} between cells, as elsewhere",
                                    quote(*cell), quote({&table_.separator, 1})));
    }
    if (&row == &table_.rows.back()) {
      remarks_.add("The last row gives no layer and is skipped", quote(row.cells.front()));
    }
  }

  /// A template's row has no numbers either, but it fills every column.
  bool is_title(const CsvRow& row) const {
    const auto is_filled = [&](Column column) { return !layout_.cell(row, column).empty(); };
    const auto has_number = [&](Column column) { return is_number(layout_.cell(row, column)); };
    return std::ranges::none_of(layout_.required(), has_number) &&
           !std::ranges::all_of(layout_.required(), is_filled);
  }

  bool is_total(const CsvRow& row) const {
    return config::is_one_of(layout_.cell(row, Column::Name),
                             {"total", "total:", "totals", "subtotal", "grand total"});
  }

  Row read_row(const CsvRow& cells) {
    Row row{.place = place_of(cells),
            .name = config::printable(layout_.cell(cells, Column::Name)),
            .is_gemm = layout_.is_gemm};
    if (row.name.size() > kLongestLayerName) {
      config::refuse_at(row.place, fmt::format("a name has at most {} bytes", kLongestLayerName));
    }
    for (const Column column : layout_.required()) {
      row.numbers[column] = read_number(cells, column);
    }
    for (const Column column : {Column::StrideAcross, Column::Batch}) {
      if (!without_remark(layout_.cell(cells, column)).empty()) {
        row.numbers[column] = read_number(cells, column);
      }
    }
    if (const auto sparsity = without_remark(layout_.cell(cells, Column::Sparsity));
        !sparsity.empty()) {
      read_sparsity(cells, sparsity);
    }
    check_spare_cells(cells, row);
    return row;
  }

  Count read_number(const CsvRow& row, Column column) const {
    const std::string_view cell = without_remark(layout_.cell(row, column));
    config::YamlNode node = node_of(row, without_grouping(cell));
    const config::Field field = config::Field(node).called(std::string(heading_of(column)));
    const bool may_be_fraction =
        cell.size() == node.text.size() + 1 &&
        (cell.ends_with(".000") || (cell.ends_with(",000") && table_.separator != ','));
    if (may_be_fraction) {
      field.refuse(fmt::format("found {}, which may be {} or {}; write it with digits alone",
                               quote(cell), cell.substr(0, cell.size() - 4), node.text));
    }
    if (table_.separator == ';') {
      std::ranges::replace(node.text, ',', '.');
    }
    return field.integer(1, column == Column::Batch ? kMaxBatch : kMaxDimension);
  }

  void read_sparsity(const CsvRow& row, std::string_view cell) {
    const auto ratio = parse_ratio(cell);
    if (!ratio || ratio->first < 1 || ratio->first > ratio->second) {
      config::refuse_at(place_of(row),
                        fmt::format("Sparsity: found {}; expected N:M, such as 2:4", quote(cell)));
    }
    if (ratio->first < ratio->second) {
      remarks_.add("Sparsity is not simulated, so layers with these ratios run dense",
                   fmt::format("{}:{}", ratio->first, ratio->second));
    }
  }

  /// Versions of SCALE-Sim give the column after the last different meanings, so a number there
  /// needs a heading, unless it only repeats the stride.
  void check_spare_cells(const CsvRow& cells, const Row& row) {
    const std::size_t next = layout_.positions.at(layout_.required().back()) + 1;
    const double stride =
        row.is_gemm || layout_.headings.empty() ? 1 : real(row.numbers.at(Column::Stride));
    for (std::size_t position = 0; position < cells.cells.size(); ++position) {
      const std::string_view cell = without_remark(cells.cell(position));
      const std::string_view heading =
          position < layout_.headings.size() ? layout_.headings[position] : std::string_view();
      if (cell.empty() || layout_.uses(position)) {
        continue;
      }
      const bool is_unnamed_next = heading.empty() && position == next;
      if (is_unnamed_next && parse_ratio(cell)) {
        read_sparsity(cells, cell);
      } else if (is_unnamed_next && config::parse_number(cell).value_or(stride) != stride) {
        config::refuse_at(row.place,
                          fmt::format("found {} in column {}, which has no heading; head it Batch "
                                      "Size, Stride Width or Sparsity, or remove it",
                                      quote(cell), position + 1));
      } else if (is_number(cell)) {
        remarks_.add("The numbers in these columns are not used",
                     heading.empty() ? fmt::format("column {}", position + 1) : quote(heading));
      }
    }
  }

  config::YamlNode node_of(const CsvRow& row, std::string_view cell) const {
    using Kind = config::YamlNode::Kind;
    return {.kind = cell.empty() ? Kind::Null : Kind::Scalar,
            .place = place_of(row),
            .text = std::string(cell)};
  }

  std::string place_of(const CsvRow& row) const { return fmt::format("{}:{}", source_, row.line); }

  const config::CsvTable& table_;
  const std::string& source_;
  Remarks& remarks_;
  Layout layout_;
};

}  // namespace

std::vector<Row> read_rows(std::string_view text, const std::string& source, Remarks& remarks) {
  const config::CsvTable table = config::parse_csv(text, source);
  std::vector<Row> rows = RowReader(table, source, remarks).read();
  if (rows.back().is_gemm && !text.ends_with('\n') && seems_cut_short(table.rows)) {
    config::refuse_at(rows.back().place,
                      "the file seems to be cut short, since only this row has no closing comma; "
                      "if it is whole, add one");
  }
  return rows;
}

}  // namespace chiplane::scalesim
