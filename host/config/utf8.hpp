#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace chiplane::config {

/// Removes the first character of `text`, which is not empty, and returns it. Where that is not
/// valid UTF-8, removes one byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);

void append_character(std::string& text, char32_t character);

}  // namespace chiplane::config
