#include "config/document.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "config/number.hpp"
#include "config/preset_files.hpp"
#include "config/text_file.hpp"
#include "spec/error.hpp"

namespace chiplane::config {
namespace {

namespace fs = std::filesystem;

Words preset_names(std::string_view kind) {
  Words names;
  for (const PresetFile& preset : preset_files()) {
    if (preset.kind == kind) {
      names.push_back(preset.name);
    }
  }
  return names;
}

YamlNode parse_root(std::string_view kind, std::string_view text, const std::string& source) {
  YamlNode node = parse_yaml(text, source);
  const Field root(node);
  if (root.is_null()) {
    refuse_at(printable(source), fmt::format("the file is empty; expected the keys of a {}", kind));
  }
  if (!root.is_map()) {
    root.expected(fmt::format("the keys of a {}, as 'key: value' lines", kind));
  }
  if (const auto version = root.find("version"); version && parse_number(version->text()) != 1) {
    version->expected("1, the only version of the format that this release reads");
  }
  if (const auto about = root.find("description"); about && (about->is_list() || about->is_map())) {
    about->expected("text");
  }
  return node;
}

std::optional<Document> find_preset(std::string_view kind, const std::string& name) {
  for (const PresetFile& preset : preset_files()) {
    if (preset.kind == kind && preset.name == name) {
      return Document{parse_root(kind, preset.text, "preset " + name)};
    }
  }
  return std::nullopt;
}

std::string not_found(std::string_view kind, const std::string& name, const fs::path& file) {
  const Words names = preset_names(kind);
  const auto other = std::ranges::find(preset_files(), name, &PresetFile::name);
  const std::string hint = other == preset_files().end()
                               ? suggestion(name, names)
                               : fmt::format(" (it is a {} preset)", other->kind);
  return fmt::format("{} is neither a file nor a {} preset{}; expected a file or {}",
                     quote(file.string()), kind, hint, one_of(names));
}

}  // namespace

Document open_document(std::string_view kind, const std::string& name, const fs::path& directory,
                       const std::string& place) {
  const fs::path file = directory / name;
  std::error_code ignored;
  const fs::file_type type = fs::status(file, ignored).type();
  if (type != fs::file_type::regular) {
    if (auto preset = find_preset(kind, name)) {
      return *std::move(preset);
    }
  }
  if (type == fs::file_type::not_found) {
    throw InputError((place.empty() ? "" : place + ": ") + not_found(kind, name, file));
  }
  return {parse_root(kind, read_text_file(file), file.string()), file};
}

Document open_preset(std::string_view kind, const Field& name) {
  name.choice(preset_names(kind));
  return find_preset(kind, name.text()).value();
}

Words with_document_keys(Words keys) {
  keys.insert(keys.end(), {"description", "version"});
  return keys;
}

}  // namespace chiplane::config
