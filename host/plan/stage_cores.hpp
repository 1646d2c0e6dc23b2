#pragma once

#include "compiler/layout.hpp"
#include "config/field.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// Gives the stages of `layout`, which has its layers and replicas, the cores that a plan file's
/// stages name. Those must rise, within the first replica's share of the system.
void read_stage_cores(const std::vector<config::Field>& stages, const Model& model,
                      const SystemSpec& system, Layout& layout);

}  // namespace chiplane
