#include "compiler/plan.hpp"

#include <fmt/format.h>

#include "compiler/input_stacking.hpp"
#include "compiler/lower.hpp"
#include "compiler/partition.hpp"
#include "compiler/placement.hpp"
#include "config/message.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

using Attempt = std::variant<Plan, Misfit>;

Attempt place_stages(const Graph& graph, const std::vector<Stage>& stages,
                     const SystemSpec& system) {
  std::vector<ChipPlan> chips;
  for (const Stage& stage : stages) {
    auto placed = place_stage(graph, stage, system);
    if (const Misfit* misfit = std::get_if<Misfit>(&placed)) {
      return *misfit;
    }
    chips.push_back(std::get<ChipPlan>(std::move(placed)));
  }
  return Plan{graph, std::move(chips)};
}

/// Gives up speed for room, a step at a time.
Attempt attempt(const Model& model, const SystemSpec& system) {
  Attempt result = Misfit{};
  for (const bool stack_input : {true, false}) {
    if (stack_input && !stacking_pays(model, system)) {
      continue;
    }
    const Graph graph = lower(model, system.chip, stack_input);
    for (const Balance balance : {Balance::Time, Balance::Memory}) {
      const auto& cuts = system.mapping.cuts;
      result = place_stages(
          graph,
          cuts ? pinned_stages(model, *cuts, system) : balance_stages(graph, system, balance),
          system);
      if (std::holds_alternative<Plan>(result)) {
        return result;
      }
    }
  }
  return result;
}

/// A size, in whole KiB, at which the plan succeeds while it fails at 1 KiB less.
std::optional<Bytes> sram_that_fits(const Model& model, SystemSpec system) {
  Bytes too_small = system.chip.sram.size / kKiB;
  const auto fits = [&](Count kibibytes) {
    system.chip.sram.size = kibibytes * kKiB;
    return std::holds_alternative<Plan>(attempt(model, system));
  };
  Bytes enough = SramSpec::kLargest / kKiB;
  if (!fits(enough)) {
    return std::nullopt;
  }
  while (enough - too_small > 1) {
    const Count middle = std::min(2 * too_small + 1, (too_small + enough) / 2);
    (fits(middle) ? enough : too_small) = middle;
  }
  return enough * kKiB;
}

[[noreturn]] void refuse_sram(const Model& model, const SystemSpec& system, LayerId layer) {
  const Bytes size = system.chip.sram.size;
  const std::string problem =
      fmt::format("layer {} does not fit in {} of SRAM{}", config::quote(model.layers[layer].name),
                  exact_size(size), system.chip.dram ? "" : " with the rest of its chip's layers");
  const std::optional<Bytes> enough = sram_that_fits(model, system);
  const char* otherwise = system.chip.dram ? "" : "; or give the chips DRAM (chip.dram)";
  if (!enough) {
    throw FitError(
        fmt::format("{}, nor in the largest there is, {}: use a smaller batch or input{}", problem,
                    exact_size(SramSpec::kLargest), otherwise));
  }
  throw FitError(fmt::format("{}: it is {} short. It fits with chip.sram.size={}KiB{}", problem,
                             exact_size(*enough - size), *enough / kKiB, otherwise));
}

void check_dram(const Model& model, const Plan& plan, const DramSpec& dram) {
  const ChipPlan& fullest = *std::max_element(
      plan.chips.begin(), plan.chips.end(),
      [](const ChipPlan& a, const ChipPlan& b) { return a.dram_extent < b.dram_extent; });
  if (fullest.dram_extent <= dram.size) {
    return;
  }
  LayerId largest = fullest.stage.first;
  const auto bytes = [&](LayerId id) {
    return model.weights(id) + model.layers[id].constants + model.output_bytes(id);
  };
  for (LayerId id = largest; id < fullest.stage.end; ++id) {
    largest = bytes(id) > bytes(largest) ? id : largest;
  }
  throw FitError(fmt::format(
      "layer {} and the others of its chip do not fit in {} of DRAM: it is {} short. They fit with "
      "chip.dram.size={}KiB",
      config::quote(model.layers[largest].name), exact_size(dram.size),
      exact_size(fullest.dram_extent - dram.size), ceil_div(fullest.dram_extent, kKiB)));
}

}  // namespace

Plan make_plan(const Model& model, const SystemSpec& system) {
  Attempt result = attempt(model, system);
  if (const Misfit* misfit = std::get_if<Misfit>(&result)) {
    refuse_sram(model, system, misfit->layer);
  }
  Plan plan = std::get<Plan>(std::move(result));
  if (system.chip.dram) {
    check_dram(model, plan, *system.chip.dram);
  }
  return plan;
}

Plan make_plan(const Model& model, const SystemSpec& system, const Layout& layout) {
  SystemSpec pinned = system;
  std::vector<std::string>& cuts = pinned.mapping.cuts.emplace();
  for (const Stage& stage : layout.stages) {
    if (stage.cores.count > 1 || stage.cores.first % system.chip.cores > 0 || layout.replicas > 1 ||
        !layout.weights_in_dram.empty() || !layout.outputs_in_dram.empty()) {
      throw InputError("the compiler takes only plans with each stage on the first core of a chip");
    }
    cuts.push_back(model.layers[stage.end - 1].name);
  }
  cuts.pop_back();
  Plan plan = make_plan(model, pinned);
  for (Count chip = 0; const Stage& stage : layout.stages) {
    while (chip++ < stage.cores.first / system.chip.cores) {
      plan.chips.insert(plan.chips.begin() + chip - 1, {.stage = {stage.first, stage.first}});
    }
  }
  return plan;
}

}  // namespace chiplane
