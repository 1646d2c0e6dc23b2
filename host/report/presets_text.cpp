#include <algorithm>

#include <fmt/core.h>

#include "report/text.hpp"
#include "report/typeset.hpp"

namespace chiplane {

std::string text_report(const std::vector<Preset>& presets) {
  std::size_t name_width = 0;
  for (const Preset& preset : presets) {
    name_width = std::max(name_width, preset.name.size());
  }
  std::string text;
  std::string_view kind;
  for (const Preset& preset : presets) {
    if (preset.kind != kind) {
      kind = preset.kind;
      text += fmt::format("{}{} presets\n", text.empty() ? "" : "\n", kind);
    }
    text += paragraph(fmt::format("  {:{}}  ", preset.name, name_width), preset.description);
  }
  return text;
}

}  // namespace chiplane
