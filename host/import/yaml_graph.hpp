#pragma once

#include "config/field.hpp"
#include "model/builder.hpp"

namespace chiplane {

/// Appends the `layers` of a workload file, with its blocks expanded and its names resolved.
void append_yaml_layers(const config::Field& root, ModelBuilder& builder);

}  // namespace chiplane
