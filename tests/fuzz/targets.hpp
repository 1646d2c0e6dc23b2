#pragma once

#include <string>
#include <string_view>

namespace chiplane::fuzz {

/// Gives any bytes to the parser whose seeds are in seeds/`target`. Whatever they are, it must
/// return or throw `InputError`.
void parse(std::string_view target, const std::string& bytes);

}  // namespace chiplane::fuzz
