#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/yaml.hpp"

namespace chiplane::config {

/// A `[name]` line, and the `key=value` or `key: value` lines under it.
struct IniSection {
  std::string name;  // in lower case
  std::string place;
  std::vector<YamlNode> settings;  // scalars, in order; a key may repeat
};

/// The name, if this line opens a section.
std::optional<std::string> ini_section_name(std::string_view line);

/// The sections in order; a name may repeat. Comments, a title above the first section, and quotes
/// around a value are dropped. Throws `InputError`.
std::vector<IniSection> parse_ini(std::string_view text, std::string_view source);

}  // namespace chiplane::config
