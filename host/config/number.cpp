#include "config/number.hpp"

#include <charconv>
#include <cmath>
#include <string>

namespace chiplane::config {

std::optional<double> take_number(std::string_view& text, int shift) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || !std::isfinite(value)) {
    return std::nullopt;
  }
  const std::string_view number(text.data(), end);
  text.remove_prefix(number.size());
  if (value == 0) {
    return 0.0;
  }
  // Shifting in decimal makes 1.1 MB exactly 1,100,000 bytes, which multiplying would miss.
  const std::size_t letter = number.find_first_of("eE");
  if (letter != std::string_view::npos) {
    shift += std::stoi(std::string(number.substr(letter + 1)));
  }
  const std::string shifted = std::string(number.substr(0, letter)) + 'e' + std::to_string(shift);
  if (std::from_chars(shifted.data(), shifted.data() + shifted.size(), value).ec != std::errc{}) {
    return std::nullopt;
  }
  return value;
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = take_number(text);
  return text.empty() ? number : std::nullopt;
}

}  // namespace chiplane::config
