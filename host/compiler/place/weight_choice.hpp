#pragma once

#include "compiler/place/run_choice.hpp"

namespace chiplane {

/// Which runs keep their weights in SRAM, and how the others fetch theirs.
struct WeightChoice {
  Bytes ring = 0;
  std::vector<RunCost> costs;  // of each run
  std::vector<double> cycles;  // likewise, with its waits for weights
  double price = 0;
};

/// Shares `room` between resident weights and a ring in which the others are fetched ahead, so that
/// the runs wait least. Those of the layers in `fetched` are never resident. None if nothing fits.
std::optional<WeightChoice> choose_weights(RunCosts& costs, std::span<const ChosenRun> runs,
                                           const Policy& policy, Bytes room,
                                           const std::function<bool(LayerId)>& fetched);

}  // namespace chiplane
