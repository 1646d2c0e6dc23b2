#include "config/yaml_text.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "config/message.hpp"

namespace chiplane::config {
namespace {

/// The width of "- ", so that a tab can line up the keys of a list's item.
constexpr std::string_view kTab = "  ";

bool is_blank_or_comment(std::string_view line) {
  return trimmed(line).empty() || trimmed(line).starts_with('#');
}

bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// yaml-cpp may hold every token of a text before it reports the first value, so the limit on
/// values must be enforced ahead of it. A value needs about one mark of each of two kinds at most.
void refuse_too_many_marks(std::string_view text, const Locator& locate) {
  std::size_t separators = 0;
  std::size_t prefixes = 0;
  for (int number = 0; !text.empty(); ++number) {
    const std::string_view line = take_until(text, '\n');
    const std::size_t length = is_blank_or_comment(line) ? 0 : line.size();
    for (std::size_t i = 0; i < length; ++i) {
      const bool ends_word = i + 1 == length || is_blank(line[i + 1]);
      const auto is_in = [&](std::string_view marks) { return marks.find(line[i]) != marks.npos; };
      separators += is_in("[{,:") || (ends_word && is_in("-?")) ? 1 : 0;
      prefixes += is_in("]}&*!\"'") ? 1 : 0;
    }
    if (std::max(separators, prefixes / 2) > kMostYamlValues) {
      refuse_at(locate(number),
                fmt::format("too large; the limit is {} keys and values", kMostYamlValues));
    }
  }
}

/// Where some lines start with a tab and others with a space, a tab's width would decide the
/// meaning. JSON gives indentation none.
void refuse_mixed_indentation(std::string_view text, const Locator& locate) {
  std::optional<int> with_tab;
  std::optional<int> with_space;
  bool is_first = true;
  for (int number = 0; !text.empty(); ++number) {
    const std::string_view line = take_until(text, '\n');
    if (is_blank_or_comment(line)) {
      continue;
    }
    if (std::exchange(is_first, false) && trimmed(line).starts_with('{')) {
      return;
    }
    with_tab =
        line.find('\t') < line.find_first_not_of(" \t") ? with_tab.value_or(number) : with_tab;
    with_space = line.starts_with(' ') ? with_space.value_or(number) : with_space;
    if (with_tab && with_space) {
      refuse_at(locate(*with_tab),
                fmt::format("this line is indented with a tab, and {} with spaces; use only spaces",
                            locate(*with_space)));
    }
  }
}

}  // namespace

std::string prepare_yaml(std::string_view text, const Locator& locate) {
  refuse_too_many_marks(text, locate);
  refuse_mixed_indentation(text, locate);
  std::string prepared;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    for (; line.starts_with('\t'); line.remove_prefix(1)) {
      prepared += kTab;
    }
    prepared += trimmed(line).empty() ? "" : line;
    prepared += '\n';
  }
  // yaml-cpp notices an unclosed quote only when no line break ends the text.
  prepared.resize(prepared.find_last_not_of(" \t\n") + 1);
  return prepared;
}

}  // namespace chiplane::config
