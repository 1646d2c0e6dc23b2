#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "generated/isa.hpp"

namespace chiplane::bench {

/// The words of a struct of the instruction set as a port takes them: its last field lowest.
template <class Struct>
auto port_words(const Struct& fields) {
  auto words = std::bit_cast<std::array<isa::Word, sizeof fields / sizeof(isa::Word)>>(fields);
  std::reverse(words.begin(), words.end());
  return words;
}

}  // namespace chiplane::bench
