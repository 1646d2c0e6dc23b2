#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include "spec/error.hpp"

namespace chiplane {

/// Throws `InputError` unless `file` can be written, and `open` then succeeds. The writers' word is
/// not enough: SystemC opens its file later, and newer Verilators claim to have opened any.
inline void open_waveform(const std::filesystem::path& file, const std::function<bool()>& open) {
  if (const bool is_writable = std::ofstream(file).is_open(); !is_writable || !open()) {
    throw InputError("cannot write the waveform to " + file.string());
  }
}

}  // namespace chiplane
