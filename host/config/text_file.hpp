#pragma once

#include <filesystem>
#include <string>

namespace chiplane::config {

/// The text of a UTF-8, UTF-16 or UTF-32 file as valid UTF-8, with no byte-order mark, plain
/// spaces, and `\n` ending its lines. Refuses directories, binary files and files over 2 MiB.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace chiplane::config
