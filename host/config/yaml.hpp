#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace chiplane::config {

/// A YAML value, with aliases and merges resolved. Scalars stay text: their readers give the type.
struct YamlNode {
  enum class Kind { Null, Scalar, List, Map };

  Kind kind = Kind::Null;
  std::string place;  // "file:line", fit to print; of the key, for a member of a map
  std::string key;    // of a member of a map; no two are alike
  std::string text;   // of a scalar
  std::vector<YamlNode> children;
  bool is_aliased = false;  // of a member of the root: an alias stands for it, or for a part of it
};

/// Parses a text of one document, whose nodes get the place "source:line". Throws `InputError`.
YamlNode parse_yaml(std::string_view text, std::string_view source);

/// The same for text that has no lines to speak of, such as an argument of a command.
YamlNode parse_yaml_at(std::string_view text, std::string_view place);

}  // namespace chiplane::config
