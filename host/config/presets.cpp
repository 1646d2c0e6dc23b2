#include "config/presets.hpp"

#include "config/field.hpp"
#include "config/preset_files.hpp"

namespace chiplane {

std::vector<Preset> list_presets() {
  std::vector<Preset> presets;
  for (const config::PresetFile& file : config::preset_files()) {
    const config::YamlNode root = config::parse_yaml(file.text, file.name);
    presets.push_back({std::string(file.kind), std::string(file.name),
                       config::Field(root).at("description").text()});
  }
  return presets;
}

}  // namespace chiplane
