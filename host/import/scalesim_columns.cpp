#include "import/scalesim_columns.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "config/message.hpp"
#include "import/scalesim_cells.hpp"

namespace chiplane::scalesim {
namespace {

struct Heading {
  std::string_view usual;
  std::string_view others;  // as `letters_of` gives them, with spaces between
};

/// In the order of `Column`.
constexpr std::array kHeadings = {
    Heading{"Layer name", "layer name"},
    Heading{"IFMAP Height", "ifmaph inputheight"},
    Heading{"IFMAP Width", "ifmapw inputwidth"},
    Heading{"Filter Height", "filterh kernelheight"},
    Heading{"Filter Width", "filterw kernelwidth"},
    Heading{"Channels", "channel numchannels inchannels inputchannels"},
    Heading{"Num Filter", "numfilters filters outchannels outputchannels"},
    Heading{"Strides", "stride strideheight strideh"},
    Heading{"M"},
    Heading{"N"},
    Heading{"K"},
    Heading{"Stride Width", "stridew"},
    Heading{"Batch Size", "batch batches batchcount"},
    Heading{"Sparsity", "sparsityratio sparsitynm nm nmsparsity"}};

/// "IFMAP_Height" as "ifmapheight".
std::string letters_of(std::string_view heading) {
  std::string letters = config::lowercase(heading);
  std::erase_if(letters, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return letters;
}

std::optional<Column> column_headed(std::string_view heading) {
  static const std::map<std::string, Column, std::less<>> columns = [] {
    std::map<std::string, Column, std::less<>> all;
    for (std::size_t i = 0; i < kHeadings.size(); ++i) {
      all.emplace(letters_of(kHeadings[i].usual), static_cast<Column>(i));
      for (std::string_view rest = kHeadings[i].others; !rest.empty();) {
        all.emplace(config::take_until(rest, ' '), static_cast<Column>(i));
      }
    }
    return all;
  }();
  const auto found = columns.find(letters_of(heading));
  return found == columns.end() ? std::nullopt : std::optional(found->second);
}

using Positions = std::multimap<Column, std::size_t>;

Positions columns_named_in(const config::CsvRow& row) {
  Positions named;
  for (std::size_t position = 0; position < row.cells.size(); ++position) {
    if (const auto column = column_headed(row.cells[position])) {
      named.emplace(*column, position);
    }
  }
  return named;
}

Count count_named(const Layout& layout, const Positions& named) {
  return std::ranges::count_if(layout.required(), [&](Column one) { return named.contains(one); });
}

/// SCALE-Sim never reads its header, so its users' files have slips in theirs. The usual order
/// holds for such a file, as long as nothing that the header does name is elsewhere.
void place_unnamed_columns(Layout& layout, const Positions& named, std::string_view place) {
  const auto missing =
      std::ranges::find_if(layout.required(), [&](Column one) { return !named.contains(one); });
  if (missing == layout.required().end()) {
    return;
  }
  const Layout usual = usual_layout(layout.is_gemm);
  for (const auto& [column, position] : named) {
    const auto usual_position = usual.positions.find(column);
    const bool is_in_place = usual_position == usual.positions.end()
                                 ? !usual.uses(position)
                                 : usual_position->second == position;
    if (!is_in_place && named.count(column) == 1) {
      config::refuse_at(
          place, fmt::format("the header has no column {}", config::quote(heading_of(*missing))));
    }
  }
  for (const auto& [column, position] : usual.positions) {
    layout.positions[column] = position;
  }
  layout.is_by_position = true;
}

}  // namespace

std::string_view heading_of(Column column) {
  return kHeadings.at(static_cast<std::size_t>(column)).usual;
}

const std::vector<Column>& Layout::required() const {
  using enum Column;
  static const std::vector gemm = {M, N, K};
  static const std::vector conv = {Height,   Width,   FilterHeight, FilterWidth,
                                   Channels, Filters, Stride};
  return is_gemm ? gemm : conv;
}

std::string_view Layout::cell(const config::CsvRow& row, Column column) const {
  const auto position = positions.find(column);
  return position == positions.end() ? std::string_view() : row.cell(position->second);
}

bool Layout::uses(std::size_t position) const {
  return std::ranges::any_of(positions,
                             [&](const auto& column) { return column.second == position; });
}

Layout usual_layout(bool is_gemm) {
  Layout layout{.is_gemm = is_gemm, .positions = {{Column::Name, 0}}, .is_by_position = true};
  for (const Column column : layout.required()) {
    layout.positions.emplace(column, layout.positions.size());
  }
  return layout;
}

bool is_whole_header(const config::CsvRow& row) {
  const Positions named = columns_named_in(row);
  const Layout layout{.is_gemm = count_named({}, named) < 2};
  return count_named(layout, named) == std::ssize(layout.required()) &&
         std::ranges::all_of(named, [&](const auto& one) { return named.count(one.first) == 1; });
}

std::optional<Layout> read_header(const config::CsvRow& row, std::string_view place) {
  Positions named = columns_named_in(row);
  Layout layout{.is_gemm = count_named({}, named) < 2, .headings = row.cells};
  if (count_named(layout, named) < 2) {
    return std::nullopt;
  }
  // Beside a convolution, M, N and K are someone's own working.
  std::erase_if(named, [&](const auto& one) {
    return !layout.is_gemm && one.first >= Column::M && one.first <= Column::K;
  });
  layout.positions.insert(named.begin(), named.end());
  place_unnamed_columns(layout, named, place);
  // A template's row, such as "fc,M,N,64", only looks like a header.
  if (std::ranges::any_of(layout.required(),
                          [&](Column one) { return is_number(layout.cell(row, one)); })) {
    return std::nullopt;
  }
  for (const auto& [column, position] : named) {
    if (column != Column::Name && !layout.uses(position)) {
      config::refuse_at(place, fmt::format("the header has the column {} twice",
                                           config::quote(heading_of(column))));
    }
  }
  if (!layout.uses(0)) {
    layout.positions.emplace(Column::Name, 0);
  }
  return layout;
}

}  // namespace chiplane::scalesim
