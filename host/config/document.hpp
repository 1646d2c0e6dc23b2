#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "config/field.hpp"
#include "config/yaml.hpp"

namespace chiplane::config {

/// A file or a preset. Its root is a map, and its `version` and `description` are checked.
struct Document {
  YamlNode root;
  std::optional<std::filesystem::path> file;  // none for a preset
};

/// Finds `name` as a file relative to `directory`, or else as a preset of this kind.
/// `place` is where the name was given, if that was in a file.
Document open_document(std::string_view kind, const std::string& name,
                       const std::filesystem::path& directory = {}, const std::string& place = {});

/// The preset of this kind that `name` gives. Files play no part.
Document open_preset(std::string_view kind, const Field& name);

/// `keys`, and those that the root of any document may have.
Words with_document_keys(Words keys);

}  // namespace chiplane::config
