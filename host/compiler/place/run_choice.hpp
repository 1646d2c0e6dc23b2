#pragma once

#include <variant>

#include "compiler/place/run_costs.hpp"

namespace chiplane {

/// One way to share out a member's SRAM.
struct Policy {
  std::vector<Tier> tiers;  // of each holding, unless a run has it to itself
  /// Whether a tensor that comes in or goes out has its buffer to itself, so that the ports can
  /// work on one inference while the core works on another.
  bool dedicated = false;
  Bytes room = 0;  // for tensors; the rest is for weights
};

/// A run that was chosen, and the SRAM that the whole tensors leave it.
struct ChosenRun {
  const RunOption* option = nullptr;
  Bytes room = 0;
};

/// What a plan counts beside its cycles, so that of two that are as quick the thriftier wins.
double price_of(const RunCost& cost, double cycles);

/// The quicker way to fetch a run's weights through the weight ring, if one fits.
std::optional<RunCost> cost_when_fetched(RunCosts& costs, const RunOption& run,
                                         const RunSetting& setting);

/// The quickest division of a stage into runs, given each layer's `options`. Weights pass through
/// `weight_ring`, or are all resident without one. If nothing fits, it gives the layer that it
/// cannot get past.
std::variant<std::vector<ChosenRun>, LayerId> choose_runs(
    const Holdings& holdings, RunCosts& costs, std::span<const std::vector<RunOption>> options,
    const Policy& policy, std::optional<Bytes> weight_ring);

}  // namespace chiplane
