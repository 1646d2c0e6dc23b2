#include "report/csv.hpp"

#include <fmt/core.h>

namespace chiplane {
namespace {

bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && text.find_first_of("=+-@", first) == first;
}

/// Quoted as in RFC 4180, also for the semicolons and tabs at which some spreadsheets split.
std::string text_field(const std::string& text) {
  std::string field = looks_like_formula(text) ? '\'' + text : text;
  if (field.find_first_of(",\"\r\n;\t") == std::string::npos) {
    return field;
  }
  std::string quoted = "\"";
  for (const char letter : field) {
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

constexpr std::string_view kLayerColumns = "name,op,chip,macs,output_bytes,cycles,mac_utilization";

std::string layer_fields(const LayerResult& layer) {
  return fmt::format("{},{},{},{},{},{},{}", text_field(layer.name), layer.op, layer.chip,
                     layer.macs, layer.output_bytes, layer.cycles, layer.mac_utilization);
}

}  // namespace

std::string csv_report(const Result& result) {
  std::string csv = fmt::format("{}\n", kLayerColumns);
  for (const LayerResult& layer : result.layers) {
    csv += layer_fields(layer) + '\n';
  }
  return csv;
}

std::string csv_report(const Comparison& both) {
  std::string csv = fmt::format("{},fast_cycles,fast_error\n", kLayerColumns);
  for (std::size_t i = 0; const LayerResult& layer : both.rtl.layers) {
    const Cycles fast = both.fast.layers[i++].cycles;
    csv += fmt::format("{},{},{}\n", layer_fields(layer), fast,
                       relative_error(real(layer.cycles), real(fast)));
  }
  return csv;
}

}  // namespace chiplane
