#pragma once

#include <optional>
#include <string>

#include "compiler/outline.hpp"

namespace chiplane {

/// What a chip's SRAM holds when it is fullest.
struct SramPeak {
  Bytes weights = 0;
  Bytes activations = 0;
  Bytes buffers = 0;
  std::optional<std::string> layer;  // that sets the peak; none on a spare chip

  Bytes total() const { return weights + activations + buffers; }
};

inline SramPeak sram_peak_of(const Model& model, const ChipOutline& chip) {
  return {chip.sram.weights, chip.sram.activations, chip.sram.buffers,
          chip.layers.empty() ? std::nullopt : std::optional(model.layers[chip.sram.layer].name)};
}

}  // namespace chiplane
