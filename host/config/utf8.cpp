#include "config/utf8.hpp"

#include <array>
#include <bit>

namespace chiplane::config {
namespace {

/// The first character that needs two, three and four bytes.
constexpr std::array<char32_t, 3> kFirstOfLength = {0x80, 0x800, 0x10000};

bool is_character(char32_t code) { return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF); }

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) {
    return lead;
  }
  if (length == 1 || length > 4 || text.size() < length - 1) {
    return std::nullopt;
  }
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(0, length - 1)) {
    if ((byte & 0xC0) != 0x80) {
      return std::nullopt;
    }
    code = code << 6 | (byte & 0x3F);
  }
  if (code < kFirstOfLength.at(length - 2) || !is_character(code)) {
    return std::nullopt;
  }
  text.remove_prefix(length - 1);
  return code;
}

void append_character(std::string& text, char32_t character) {
  int following = 0;
  for (const char32_t first : kFirstOfLength) {
    following += character >= first ? 1 : 0;
  }
  const char32_t marker = following == 0 ? 0 : 0xFF80U >> following;
  text += static_cast<char>(marker | character >> (6 * following));
  while (following-- > 0) {
    text += static_cast<char>(0x80 | (character >> (6 * following) & 0x3F));
  }
}

}  // namespace chiplane::config
