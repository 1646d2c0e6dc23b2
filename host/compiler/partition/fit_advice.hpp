#pragma once

#include "compiler/partition/pipeline.hpp"

// The refusals of a workload that does not fit, each with a size that does.
namespace chiplane {

/// Throws `FitError`. `fits` plans for a system that differs in its SRAM.
[[noreturn]] void refuse_sram(const Model& model, const SystemSpec& system, LayerId layer,
                              const std::function<bool(const SystemSpec&)>& fits);

/// Throws `FitError` if a chip's DRAM is too small for the pipeline.
void check_dram(const Model& model, const Pipeline& pipeline, const ChipSpec& chip);

}  // namespace chiplane
