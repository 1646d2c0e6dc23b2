#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/text.hpp"

namespace chiplane::config {

/// The text with control characters, invisible characters and invalid UTF-8 spelt as escapes.
std::string printable(std::string_view text);

/// A user's text as a message shows it: printable, in quotes, and cut short if it is long.
std::string quote(std::string_view text);

/// "a, b or c".
std::string one_of(const Words& words);

/// The candidate that `word` most resembles, if any is close.
std::optional<std::string_view> near_miss(std::string_view word, const Words& candidates);

/// " (did you mean 'width'?)" if `word` is a near miss, and otherwise nothing.
std::string suggestion(std::string_view word, const Words& candidates);

/// Throws an `InputError` that reads "place: problem".
[[noreturn]] void refuse_at(std::string_view place, std::string_view problem);

}  // namespace chiplane::config
