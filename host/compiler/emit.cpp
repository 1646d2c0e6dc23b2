#include "compiler/emit.hpp"

#include "compiler/emit_chip.hpp"
#include "compiler/program_builder.hpp"
#include "compiler/program_length.hpp"

namespace chiplane {
namespace {

std::vector<LayerId> in_order_of_departure(const ChipPlan& chip) {
  std::vector<LayerId> ids;
  for (const auto& [id, home] : chip.tensors) {
    ids.push_back(id);
  }
  std::stable_partition(ids.begin(), ids.end(),
                        [&](LayerId id) { return !chip.deferred.contains(id); });
  return ids;
}

/// A tensor goes from each chip that holds it to the next that does, so it crosses a link once
/// however many layers read it. Each chip gets the network's inputs from the host.
std::vector<Crossings> route(const Plan& plan) {
  const Count chips = std::ssize(plan.chips);
  std::vector<Crossings> crossings(chips);
  for (Count chip = 0; chip < chips; ++chip) {
    for (const LayerId id : in_order_of_departure(plan.chips[chip])) {
      for (Count next = chip + 1; !plan.graph.tensors[id].is_input && next < chips; ++next) {
        if (plan.chips[next].tensors.contains(id)) {
          crossings[chip].departures[id] = next;
          crossings[next].arrivals.push_back({id, chip});
          break;
        }
      }
    }
  }
  return crossings;
}

}  // namespace

Job emit(const Model& model, const Plan& plan, const SystemSpec& system, Count inferences) {
  for (const ChipPlan& chip : plan.chips) {
    if (program_length(plan.graph, chip, system).least > kMostInstructions) {
      refuse_length(model, plan.graph, chip, system);
    }
  }

  const HostMap host = map_host(model, plan.graph, system.chip.clock, inferences);
  Job job{.programs = std::vector<Program>(system.chips),
          .host = host.layout,
          .host_tasks = host.tasks};
  for (const Layer& layer : model.layers) {
    job.layer_names.push_back(layer.name);
  }

  const std::vector<Crossings> crossings = route(plan);
  for (std::size_t chip = 0; chip < plan.chips.size(); ++chip) {
    try {
      job.programs[chip] =
          emit_chip(model, plan.graph, plan.chips[chip], crossings[chip], host, system);
    } catch (const ProgramTooLong&) {
      refuse_length(model, plan.graph, plan.chips[chip], system);
    }
  }
  return job;
}

}  // namespace chiplane
