#include "config/yaml_text.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "config/message.hpp"

namespace chiplane::config {
namespace {

constexpr std::size_t kDeepestNesting = 32;
/// The width of "- ", so that a tab can line up the keys of a list's item.
constexpr std::string_view kTab = "  ";

bool is_blank_or_comment(std::string_view line) {
  return trimmed(line).empty() || trimmed(line).starts_with('#');
}

bool is_among(char c, std::string_view marks) { return marks.find(c) != std::string_view::npos; }

/// About the keys and values on a line: each follows one of these marks, or starts the line.
std::size_t count_values(std::string_view line) {
  const bool is_flow = line.find_first_of("[{,") != std::string_view::npos;
  std::size_t values = !is_flow && line.find(':') != std::string_view::npos ? 1 : 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool ends_word = i + 1 == line.size() || line[i + 1] == ' ' || line[i + 1] == '\t';
    values += is_among(line[i], ends_word ? "[{,:-?" : "[{,:") ? 1 : 0;
  }
  return values;
}

/// About the lists and maps that a line opens without brackets, as "- - a" opens two.
std::size_t count_block_marks(std::string_view line) {
  std::size_t marks = 0;
  for (line = trimmed(line); line.starts_with("- ") || line.starts_with("? "); ++marks) {
    line = trimmed(line.substr(2));
  }
  return marks;
}

/// Takes brackets within quotes for real ones, so it only serves to explain another refusal.
void blame_nesting(std::string_view text, const Locator& locate) {
  std::size_t open = 0;
  for (int number = 0; !text.empty(); ++number) {
    if (const std::string_view line = take_until(text, '\n'); !is_blank_or_comment(line)) {
      std::size_t deepest = count_block_marks(line);
      for (const char c : line) {
        open += is_among(c, "[{") ? 1 : 0;
        open -= is_among(c, "]}") && open > 0 ? 1 : 0;
        deepest = std::max(deepest, open);
      }
      check_nesting(deepest, locate(number));
    }
  }
}

/// yaml-cpp is slow, and may hold every token of a text before it reports the first value. So the
/// limit on values is enforced ahead of it too, along with one on the marks that come in pairs.
void refuse_too_many_values(std::string_view text, const Locator& locate) {
  std::size_t values = 0;
  std::size_t marks = 0;
  std::string_view rest = text;
  for (int number = 0; !rest.empty(); ++number) {
    if (const std::string_view line = take_until(rest, '\n'); !is_blank_or_comment(line)) {
      values += count_values(line);
      marks += std::ranges::count_if(line, [](char c) { return is_among(c, "]}&*!\"'"); });
    }
    if (std::max(values, marks / 2) > kMostYamlValues) {
      blame_nesting(text.substr(0, text.size() - rest.size()), locate);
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

void check_nesting(std::size_t depth, std::string_view place) {
  if (depth > kDeepestNesting) {
    refuse_at(place, fmt::format("nested more than {} levels deep", kDeepestNesting));
  }
}

std::string prepare_yaml(std::string_view text, const Locator& locate) {
  refuse_too_many_values(text, locate);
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
