#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace chiplane::config {

inline constexpr std::size_t kMostYamlValues = 250'000;

/// Gives the place of a line, counted from 0.
using Locator = std::function<std::string(int)>;

/// Refuses a value that has too many lists and maps around it.
void check_nesting(std::size_t depth, std::string_view place);

/// The text, line for line, in a form that yaml-cpp reads rightly. Refuses what it would misread,
/// or take seconds over.
std::string prepare_yaml(std::string_view text, const Locator& locate);

}  // namespace chiplane::config
