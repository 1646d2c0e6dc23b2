#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace chiplane::config {

using Words = std::vector<std::string_view>;

// Letter case is that of ASCII, whatever the locale.

std::string lowercase(std::string_view text);
/// Whether the two differ in letter case at most.
bool same_word(std::string_view a, std::string_view b);
bool is_one_of(std::string_view word, const Words& words);

/// The text without the spaces and tabs around it.
std::string_view trimmed(std::string_view text);

/// Removes `text` up to and including the first `separator`, or all of it, and returns what came
/// before the separator.
std::string_view take_until(std::string_view& text, char separator);

}  // namespace chiplane::config
