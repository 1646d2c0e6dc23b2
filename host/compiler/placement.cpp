#include "compiler/placement.hpp"

#include "compiler/placer.hpp"

namespace chiplane {
namespace {

std::vector<Policy> policies_for(const ChipSpec& chip, const StageTensors& tensors) {
  std::vector bufferings{Buffering::Dedicated, Buffering::Shared};
  if (tensors.has_late_input()) {
    bufferings.push_back(Buffering::Staggered);
  }
  std::vector<Policy> policies;
  policies.reserve(bufferings.size());
  for (const Buffering buffering : bufferings) {
    policies.push_back({.buffering = buffering});
  }
  const Bytes sram = chip.core_sram();
  for (Bytes staging = sram; chip.dram && staging >= std::max(kKiB, sram / 64); staging /= 2) {
    for (const Buffering buffering : bufferings) {
      for (const bool weights_first : {true, false}) {
        policies.push_back({staging, buffering, weights_first});
      }
    }
  }
  return policies;
}

/// The first layer whose live tensors no longer fit beside the weights so far. If there is none,
/// the stage fails by its last layer, when all the weights are in.
Misfit first_to_overflow(const StageTensors& tensors, const ChipSpec& chip) {
  const std::vector<Allocation> allocations = tensors.allocations(Buffering::Shared);
  Bytes weights = 0;
  for (const Kernel& kernel : tensors.kernels()) {
    weights += weight_bytes(kernel, chip.array);
    Bytes live = 0;
    for (const Allocation& tensor : allocations) {
      live += tensor.life.overlaps({static_cast<Count>(kernel.layer)}) ? tensor.bytes : 0;
    }
    if (weights + live > chip.core_sram()) {
      return {kernel.layer};
    }
  }
  return {tensors.kernels().back().layer};
}

/// Keeps the quickest plan of the policies that it tries.
class Contest {
 public:
  Contest(const SystemSpec& system, TileChooser& tiles) : system_(system), tiles_(tiles) {}

  void try_policies(const StageTensors& tensors, bool uses_host) {
    for (Policy policy : policies_for(system_.chip, tensors)) {
      policy.uses_host = uses_host;
      auto placed = place_under(policy, tensors, system_, tiles_);
      if (ChipPlan* plan = std::get_if<ChipPlan>(&placed)) {
        if (!best || rank(*plan) < rank(*best)) {
          best = std::move(*plan);
        }
      } else if (policy.staging == system_.chip.core_sram()) {
        misfit = std::get<Misfit>(placed);
      }
    }
  }

  bool is_won() const { return best && best->dram_extent <= dram_size(); }

  std::optional<ChipPlan> best;
  Misfit misfit;

 private:
  Bytes dram_size() const { return system_.chip.dram ? system_.chip.dram->size : 0; }

  /// If none fits the DRAM, the one that comes nearest gives the size to suggest.
  std::pair<Bytes, double> rank(const ChipPlan& plan) const {
    return {std::max(plan.dram_extent, dram_size()), plan.estimated_cycles};
  }

  const SystemSpec& system_;
  TileChooser& tiles_;
};

}  // namespace

std::variant<ChipPlan, Misfit> place_stage(const Graph& graph, Stage stage,
                                           const SystemSpec& system) {
  // Relaying a tensor keeps the pipeline in step, and is done wherever everything fits in SRAM.
  TileChooser tiles(system);
  auto roomy = place_under({}, StageTensors(graph, stage, Passing::Relay), system, tiles);
  if (std::holds_alternative<ChipPlan>(roomy)) {
    return roomy;
  }

  // Without a buffer waiting for it, a tensor that is sent early stops the chip that sends it.
  Contest contest(system, tiles);
  const StageTensors deferring(graph, stage, Passing::Defer);
  if (system.chip.dram &&
      std::ranges::any_of(deferring.ids(), [&](LayerId id) { return deferring.leaves_last(id); })) {
    contest.try_policies(deferring, false);
  }
  const StageTensors tensors(graph, stage, Passing::Forward);
  if (!contest.is_won()) {
    contest.try_policies(tensors, false);
  }
  if (!contest.is_won() && contest.best) {
    contest.try_policies(tensors, true);
  }
  if (contest.best) {
    return std::move(*contest.best);
  }
  return system.chip.dram ? contest.misfit : first_to_overflow(tensors, system.chip);
}

}  // namespace chiplane
