#pragma once

#include <utility>

#include <fmt/core.h>

#include "config/message.hpp"
#include "spec/error.hpp"

namespace chiplane::onnx_import {

using config::printable;
using config::quote;

/// Throws `InputError`. Callers further up add the node and the file.
template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

/// "--set workload.KEY=VALUE", quoted if a shell needs that.
std::string setting_hint(std::string_view key, std::string_view value);

/// "a, b and c", or the first few "and 7 more".
std::string some_of(const std::vector<std::string>& items, std::size_t most = 4);

}  // namespace chiplane::onnx_import
