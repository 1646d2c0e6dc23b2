#include "config/message.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "config/utf8.hpp"
#include "spec/error.hpp"

namespace chiplane::config {
namespace {

constexpr std::size_t kLongestQuote = 120;
/// Pairs of letters. A hint must not hold up the refusal of a file with countless long names.
constexpr std::size_t kMostCompared = 10'000'000;

/// Controls, unusual spaces, and the marks that reorder text.
bool is_invisible(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0xA0) || code == 0xAD ||
         (code >= 0x2000 && code <= 0x200F) || (code >= 0x2028 && code <= 0x202F) ||
         (code >= 0x205F && code <= 0x206F) || code == 0xFEFF;
}

bool same_letter(char a, char b) {
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
  };
  return lower(a) == lower(b);
}

/// Insertions, deletions, replacements and swaps of neighbours. Case costs nothing.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> two_above(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replace});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string_view leading_digits(std::string_view word) {
  return word.substr(0, word.find_first_not_of("0123456789"));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto first_byte = static_cast<unsigned char>(text.front());
    const auto character = take_character(text);
    if (!character || (*character < 0x80 && is_invisible(*character))) {
      shown += fmt::format("\\x{:02x}", first_byte);
    } else if (is_invisible(*character)) {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned>(*character));
    } else {
      append_character(shown, *character);
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  std::string_view rest = text;
  for (std::size_t i = 0; i < kLongestQuote && !rest.empty(); ++i) {
    take_character(rest);
  }
  text.remove_suffix(rest.size());
  return fmt::format("'{}{}'", printable(text), rest.empty() ? "" : "...");
}

std::string one_of(const Words& words) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) {
      list += i + 1 == words.size() ? " or " : ", ";
    }
    list += printable(words[i]);
  }
  return list;
}

std::optional<std::string_view> near_miss(std::string_view word, const Words& candidates) {
  // A number that looks like another is not near it.
  const std::string_view number = leading_digits(word);
  if (word == number || word.size() > kLongestQuote) {
    return std::nullopt;
  }
  std::optional<std::string_view> best;
  std::size_t best_distance = (word.size() + 1) / 3 + 1;
  std::size_t compared = 0;
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({word.size(), candidate.size()});
    if (longer - shorter >= best_distance ||
        (!number.empty() && leading_digits(candidate) != number)) {
      continue;
    }
    compared += shorter * longer;
    if (compared > kMostCompared) {
      break;
    }
    const std::size_t distance = edit_distance(word, candidate);
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string suggestion(std::string_view word, const Words& candidates) {
  const auto meant = near_miss(word, candidates);
  return meant ? fmt::format(" (did you mean {}?)", quote(*meant)) : "";
}

void refuse_at(std::string_view place, std::string_view problem) {
  throw InputError(fmt::format("{}: {}", place, problem));
}

}  // namespace chiplane::config
