#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace chiplane::config {

/// All of a file that is small enough for `decode_text`, and enough of a larger one for it to be
/// refused there.
std::string read_start(const std::filesystem::path& file);

/// UTF-8, UTF-16 or UTF-32 as valid UTF-8, with no byte-order mark, plain spaces, and `\n` ending
/// its lines. Refuses what is binary or over 2 MiB, as being from the file `name`.
std::string decode_text(std::string_view bytes, std::string_view name);

}  // namespace chiplane::config
