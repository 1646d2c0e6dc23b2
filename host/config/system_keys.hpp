#pragma once

#include "config/field.hpp"
#include "spec/system.hpp"

namespace chiplane::config {

/// The keys that `apply_system` reads.
Words system_keys();

/// Changes the values that `root` gives, each checked on its own, and leaves the rest.
/// The caller checks the keys of `root` itself.
void apply_system(const Field& root, SystemSpec& system);

/// The link preset that `name` gives.
LinkSpec link_preset(const Field& name);

}  // namespace chiplane::config
