#include "import/onnx/refuse.hpp"

#include <algorithm>
#include <cctype>

namespace chiplane::onnx_import {

std::string setting_hint(std::string_view key, std::string_view value) {
  const bool is_plain = std::ranges::all_of(key, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  });
  const std::string setting = fmt::format("workload.{}={}", key, value);
  return "--set " + (is_plain ? setting : quote(setting));
}

std::string some_of(const std::vector<std::string>& items, std::size_t most) {
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    list += i == 0 ? "" : i + 1 == items.size() ? " and " : ", ";
    list += items[i];
  }
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

}  // namespace chiplane::onnx_import
