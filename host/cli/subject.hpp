#pragma once

#include <filesystem>
#include <optional>

#include "cli/command.hpp"
#include "compiler/layout.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// What `run` and `plan` both work on.
struct Subject {
  SystemSpec system;
  Model model;
  std::optional<Layout> layout;
  std::vector<std::filesystem::path> files;  // which no output may overwrite
};

/// The parameters that `load_subject` reads, and then `others`.
std::vector<Parameter> with_subject(const std::vector<Parameter>& others);

Subject load_subject(const Arguments& arguments);

}  // namespace chiplane
