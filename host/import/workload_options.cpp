#include "import/workload_options.hpp"

#include <charconv>

#include <fmt/core.h>

#include "config/field.hpp"
#include "config/quantity.hpp"
#include "model/shape_rules.hpp"

namespace chiplane {
namespace {

constexpr Seconds kLongestHostTime{100};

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

/// The members of a map whose keys are an ONNX file's names. Those may hold dots, at which the
/// override was split.
std::map<std::string, config::Field> named_members(const config::Field& map) {
  if (!map.is_map()) {
    map.expected("a name as well, as in workload.dims.length=128 or workload.host_ops.TopK=20us");
  }
  std::map<std::string, config::Field> members;
  for (const std::string_view key : map.keys()) {
    std::string name(key);
    config::Field member = map.at(key);
    while (member.is_map() && member.keys().size() == 1) {
      const std::string_view rest = member.keys().front();
      name += fmt::format(".{}", rest);
      member = member.at(rest);
    }
    members.emplace(name, member);
  }
  return members;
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
    workload.allow_keys({"batch", "input_size", "dims", "host_ops"});
    if (const auto batch = workload.find("batch")) {
      options.batch = batch->integer(1, kMaxBatch);
    }
    if (const auto size = workload.find("input_size")) {
      options.input_size = read_image_size(*size);
    }
    if (const auto dims = workload.find("dims")) {
      for (const auto& [name, size] : named_members(*dims)) {
        options.dims[name] = size.integer(0, kMaxDimension);
      }
    }
    if (const auto host_ops = workload.find("host_ops")) {
      for (const auto& [name, time] : named_members(*host_ops)) {
        options.host_ops[name] = config::read_time(time, Seconds{0}, kLongestHostTime);
      }
    }
  }
  return options;
}

void refuse_onnx_options(const WorkloadOptions& options) {
  if (!options.dims.empty() || !options.host_ops.empty()) {
    config::refuse_at("--set", fmt::format("workload.{}: only an ONNX workload takes this key",
                                           options.dims.empty() ? "host_ops" : "dims"));
  }
}

}  // namespace chiplane
