#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace chiplane::config {

using Words = std::vector<std::string_view>;

/// The text with control characters, invisible characters and invalid UTF-8 spelt as escapes.
std::string printable(std::string_view text);

/// A user's text as a message shows it: printable, in quotes, and cut short if it is long.
std::string quote(std::string_view text);

/// "a, b or c".
std::string one_of(const Words& words);

/// " (did you mean 'width'?)" if a candidate is close to `word`, and otherwise nothing.
std::string suggestion(std::string_view word, const Words& candidates);

/// Throws an `InputError` that reads "place: problem".
[[noreturn]] void refuse_at(std::string_view place, std::string_view problem);

}  // namespace chiplane::config
