#pragma once

#include <string>

#include "compiler/layout.hpp"
#include "config/source.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// Reads a plan file, as docs/plan-file.md describes it, into a layout that is valid for the model
/// and the system. Throws `InputError`.
Layout load_plan(const std::string& file, const Model& model, const SystemSpec& system);

/// The same for what has been opened already.
Layout read_plan(const config::Source& source, const Model& model, const SystemSpec& system);

}  // namespace chiplane
