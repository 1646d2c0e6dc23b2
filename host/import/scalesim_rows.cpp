#include "import/scalesim_rows.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "config/field.hpp"
#include "config/number.hpp"
#include "import/scalesim_cells.hpp"
#include "import/scalesim_table.hpp"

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
  RowReader(const Layout& layout, char separator, const std::string& source, Remarks& remarks)
      : layout_(layout), separator_(separator), source_(source), remarks_(remarks) {}

  Row read(const CsvRow& cells) {
    Row row{.place = place_of(cells),
            .name = config::printable(layout_.cell(cells, Column::Name)),
            .is_gemm = layout_.is_gemm};
    check_name(cells);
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
    remark_on_quoted_rows(cells);
    return row;
  }

 private:
  void check_name(const CsvRow& row) const {
    const std::string_view name = layout_.cell(row, Column::Name);
    if (config::printable(name).size() > kLongestLayerName) {
      config::refuse_at(place_of(row),
                        fmt::format("a name has at most {} bytes", kLongestLayerName));
    }
    if (layout_.headings.empty() && is_number(name) &&
        row.cells.size() == layout_.required().size()) {
      config::refuse_at(place_of(row),
                        fmt::format("{}: found nothing, since the first cell, {}, is taken as the "
                                    "name; start each row with a name, or add a header",
                                    heading_of(layout_.required().back()), quote(name)));
    }
  }

  /// Two stray quotes make one cell of all the rows between them.
  void remark_on_quoted_rows(const CsvRow& row) {
    for (const std::string& cell : row.cells) {
      if (cell.find(separator_) != std::string::npos && holds_a_row(cell) &&
          !is_number(without_grouping(without_remark(cell)))) {
        remarks_.add("Text in quotes is one cell, even where it looks like rows", quote(cell));
      }
    }
  }

  Count read_number(const CsvRow& row, Column column) const {
    const std::string_view cell = without_remark(layout_.cell(row, column));
    config::YamlNode node = node_of(row, without_grouping(cell));
    const config::Field field = config::Field(node).called(std::string(heading_of(column)));
    const bool may_be_fraction =
        cell.size() == node.text.size() + 1 &&
        (cell.ends_with(".000") || (cell.ends_with(",000") && separator_ != ','));
    if (may_be_fraction) {
      field.refuse(fmt::format("found {}, which may be {} or {}; write it with digits alone",
                               quote(cell), cell.substr(0, cell.size() - 4), node.text));
    }
    if (separator_ == ';') {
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

  std::string place_of(const CsvRow& row) const { return scalesim::place_of(row, source_); }

  const Layout& layout_;
  char separator_;
  const std::string& source_;
  Remarks& remarks_;
};

}  // namespace

std::vector<Row> read_rows(std::string_view text, const std::string& source, Remarks& remarks) {
  config::CsvTable table = config::parse_csv(text, source);
  const char separator = table.separator;
  const bool ends_abruptly = !text.ends_with('\n') && seems_cut_short(table.rows);
  std::vector<Row> rows;
  for_each_layer_row(
      std::move(table), source, remarks, [&](const CsvRow& row, const Layout& layout) {
        if (rows.size() == kMostLayerRows) {
          config::refuse_at(place_of(row, source),
                            fmt::format("a topology has at most {} layers", kMostLayerRows));
        }
        rows.push_back(RowReader(layout, separator, source, remarks).read(row));
      });
  if (rows.empty()) {
    config::refuse_at(source,
                      "found no layers; expected the rows of a SCALE-Sim topology, with commas, "
                      "semicolons or tabs between their cells, and no # before them");
  }
  if (rows.back().is_gemm && ends_abruptly) {
    remarks.add("The file may be cut short, since only its last row has no closing comma",
                quote(rows.back().name));
  }
  return rows;
}

}  // namespace chiplane::scalesim
