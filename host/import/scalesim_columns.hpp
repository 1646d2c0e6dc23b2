#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/csv.hpp"

namespace chiplane::scalesim {

enum class Column {
  Name,
  Height,
  Width,
  FilterHeight,
  FilterWidth,
  Channels,
  Filters,
  Stride,
  M,
  N,
  K,
  StrideAcross,
  Batch,
  Sparsity,
};

/// The heading that SCALE-Sim's own files give the column.
std::string_view heading_of(Column column);

/// Where the columns of a topology are.
struct Layout {
  bool is_gemm = false;
  std::map<Column, std::size_t> positions;
  std::vector<std::string> headings;  // as the file has them, if it does
  bool is_by_position = false;        // for want of a heading

  /// The columns that every layer has, in SCALE-Sim's order, without the name.
  const std::vector<Column>& required() const;
  /// Empty if there is no such column.
  std::string_view cell(const config::CsvRow& row, Column column) const;
  bool uses(std::size_t position) const;
};

/// SCALE-Sim's own order.
Layout usual_layout(bool is_gemm);

/// Whether the row names every column that a layer needs, and none twice.
bool is_whole_header(const config::CsvRow& row);

/// The layout that the row gives, if it is a header. Refuses one that lacks a column.
std::optional<Layout> read_header(const config::CsvRow& row, std::string_view place);

}  // namespace chiplane::scalesim
