#pragma once

#include <string_view>

#include "config/source.hpp"

namespace chiplane::config {

enum class TextFormat {
  Yaml,
  Darknet,
  ScaleSimTopology,
  ScaleSimConfig,
  OtherIni,  // left to the reader of whichever .cfg is expected, which says what is missing
};

/// The format of `text`, which is `source` decoded. The extension decides only where the content
/// does not.
TextFormat format_of(std::string_view text, const Source& source);

}  // namespace chiplane::config
