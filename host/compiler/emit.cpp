#include "compiler/emit.hpp"

#include "compiler/emit_chip.hpp"

namespace chiplane {
namespace {

/// A tensor goes from each chip that holds it to the next that does, so it crosses a link once
/// however many layers read it. The input comes from the host, and outputs return to it.
std::vector<Crossings> route(const Plan& plan, const HostLayout& host) {
  const Count chips = std::ssize(plan.chips);
  std::vector<Crossings> crossings(chips);
  for (Count chip = 0; chip < chips; ++chip) {
    if (plan.chips[chip].tensors.contains(kInput)) {
      crossings[chip].arrivals.push_back({kInput, kHost, 0, host.input_bytes});
    }
  }

  Bytes output_address = host.outputs_address();
  for (Count chip = 0; chip < chips; ++chip) {
    for (const auto& [id, home] : plan.chips[chip].tensors) {
      if (plan.graph.is_output(id)) {
        crossings[chip].departures[id] = {id, kHost, output_address, host.output_bytes};
        output_address += plan.graph.tensor_bytes[id];
      }
      for (Count next = chip + 1; id != kInput && next < chips; ++next) {
        if (plan.chips[next].tensors.contains(id)) {
          crossings[chip].departures[id] = {id, next};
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
  Job job{.programs = std::vector<Program>(system.chips),
          .host = {.inferences = inferences, .input_bytes = plan.graph.tensor_bytes[kInput]}};
  for (const LayerId output : model.outputs()) {
    job.host.output_bytes += model.output_bytes(output);
  }
  for (const Layer& layer : model.layers) {
    job.layer_names.push_back(layer.name);
  }

  const std::vector<Crossings> crossings = route(plan, job.host);
  for (std::size_t chip = 0; chip < plan.chips.size(); ++chip) {
    job.programs[chip] = emit_chip(model, plan.graph, plan.chips[chip], crossings[chip], system);
  }
  return job;
}

}  // namespace chiplane
