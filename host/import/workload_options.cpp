#include "import/workload_options.hpp"

#include <charconv>

#include <fmt/core.h>

#include "config/field.hpp"
#include "model/shape_rules.hpp"

namespace chiplane {
namespace {

std::optional<Count> parse_dimension(std::string_view text) {
  Count value = 0;
  const char* end = text.data() + text.size();
  const bool is_whole = std::from_chars(text.data(), end, value).ptr == end;
  return is_whole && value >= 1 && value <= kMaxDimension ? std::optional(value) : std::nullopt;
}

Pair read_image_size(const config::Field& field) {
  const std::string_view text = field.text();
  const std::size_t cross = text.find_first_of("xX");
  const auto width = parse_dimension(text.substr(0, cross));
  const auto height = parse_dimension(text.substr(cross + 1));
  if (cross == std::string_view::npos || !width || !height) {
    field.expected(fmt::format("WIDTHxHEIGHT, such as 640x480, each from 1 to {}", kMaxDimension));
  }
  return {.y = *height, .x = *width};
}

}  // namespace

WorkloadOptions read_workload_options(const std::vector<Override>& overrides) {
  WorkloadOptions options;
  for (const Override& setting : overrides) {
    if (!is_for_workload(setting)) {
      continue;
    }
    const config::YamlNode root = to_node(setting);
    const config::Field workload = config::Field(root).at("workload");
    workload.allow_keys({"batch", "input_size"});
    if (const auto batch = workload.find("batch")) {
      options.batch = batch->integer(1, kMaxBatch);
    }
    if (const auto size = workload.find("input_size")) {
      options.input_size = read_image_size(*size);
    }
  }
  return options;
}

}  // namespace chiplane
