#pragma once

#include <string_view>

#include "config/message.hpp"
#include "config/yaml.hpp"

namespace chiplane::config {

/// The root of a YAML file of this kind: a map, whose `version` and `description` are checked.
YamlNode parse_document(std::string_view kind, std::string_view text, std::string_view source);

/// `keys`, and those that the root of any document may have.
Words with_document_keys(Words keys);

}  // namespace chiplane::config
