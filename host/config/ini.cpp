#include "config/ini.hpp"

#include <utility>

#include <fmt/core.h>

#include "config/message.hpp"

namespace chiplane::config {
namespace {

constexpr std::size_t kMostLines = 50'000;  // other than blank lines and comments
constexpr std::size_t kMostSettings = 250;  // of a section

std::string_view without_comment(std::string_view line) {
  line = trimmed(line.substr(0, line.find('#')));
  // A semicolon inside a value is likelier a mistyped comma, which must not cut a list short.
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ';' &&
        (i == 0 || i + 1 == line.size() || trimmed(line.substr(i - 1, 1)).empty())) {
      return trimmed(line.substr(0, i));
    }
  }
  return line.starts_with("//") ? "" : line;
}

std::string_view without_quotes(std::string_view value) {
  const bool is_quoted =
      value.size() >= 2 && value.front() == value.back() && (value[0] == '"' || value[0] == '\'');
  return is_quoted ? trimmed(value.substr(1, value.size() - 2)) : value;
}

void add_setting(IniSection& section, std::string_view line, std::string place) {
  const std::size_t separator = line.find_first_of("=:");
  if (separator == 0 || separator == std::string_view::npos || line.starts_with('[')) {
    refuse_at(place, fmt::format("found {}; expected [section] or key=value", quote(line)));
  }
  if (section.settings.size() == kMostSettings) {
    refuse_at(place, fmt::format("a section has at most {} keys", kMostSettings));
  }
  section.settings.push_back(
      {.kind = YamlNode::Kind::Scalar,
       .place = std::move(place),
       .key = std::string(trimmed(line.substr(0, separator))),
       .text = std::string(without_quotes(trimmed(line.substr(separator + 1))))});
}

}  // namespace

std::optional<std::string> ini_section_name(std::string_view line) {
  line = without_comment(line);
  if (!line.starts_with('[') || !line.ends_with(']')) {
    return std::nullopt;
  }
  return lowercase(trimmed(line.substr(1, line.size() - 2)));
}

std::vector<IniSection> parse_ini(std::string_view text, std::string_view source) {
  std::vector<IniSection> sections;
  std::size_t lines = 0;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = without_comment(take_until(text, '\n'));
    const auto place = [&] { return fmt::format("{}:{}", source, number); };
    if (!line.empty() && ++lines > kMostLines) {
      refuse_at(place(), fmt::format("a file has at most {} sections and keys", kMostLines));
    }
    if (auto name = ini_section_name(line)) {
      sections.push_back({*std::move(name), place()});
    } else if (!sections.empty() && !line.empty()) {
      add_setting(sections.back(), line, place());
    } else if (line.find_first_of("=[") != std::string_view::npos) {
      refuse_at(place(), fmt::format("found {}; expected a [section] first", quote(line)));
    }
  }
  return sections;
}

}  // namespace chiplane::config
