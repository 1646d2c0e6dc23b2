#pragma once

#include <algorithm>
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
  SramPeak peak{chip.sram.weights, chip.sram.activations, chip.sram.buffers};
  if (!chip.layers.empty()) {
    // An input of the network arrives for the layer after it.
    const auto layer =
        std::lower_bound(chip.layers.begin(), chip.layers.end() - 1, chip.sram.layer);
    peak.layer = model.layers[*layer].name;
  }
  return peak;
}

}  // namespace chiplane
