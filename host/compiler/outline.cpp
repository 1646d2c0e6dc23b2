#include "compiler/plan.hpp"

namespace chiplane {

Outline outline_of(const Model& model, const Plan& plan, const SystemSpec& system) {
  Outline outline{.layers = std::vector<LayerOutline>(model.layers.size()),
                  .chips = std::vector<ChipOutline>(system.chips)};
  for (Count index = 0; const ChipPlan& placed : plan.chips) {
    const Stage& stage = placed.stage;
    if (stage.first < stage.end) {
      outline.layout.stages.push_back({stage.first, stage.end, {index * system.chip.cores, 1}});
      outline.stage_cycles.push_back(placed.estimated_cycles);
    }
    outline.interval_cycles = std::max(outline.interval_cycles, placed.estimated_cycles);
    ChipOutline& chip = outline.chips[index++];
    chip.sram = placed.sram;
    for (LayerId id = kInput; id < stage.end; ++id) {
      const GraphTensor& tensor = plan.graph.tensors[id];
      chip.bytes_to_next += !tensor.is_input && tensor.last_reader >= stage.end ? tensor.bytes : 0;
      if (stage.has(id) && !tensor.is_input) {
        const auto kernel = plan.graph.first_kernel[id] - plan.graph.first_kernel[stage.first];
        const Tier tier = placed.tensors.at(id).tier;
        outline.layers[id] = {.weights_resident = placed.kernels[kernel].weights.tier == Tier::Sram,
                              .output = tier == Tier::Sram   ? Keeping::Sram
                                        : tier == Tier::Dram ? Keeping::Dram
                                                             : Keeping::Host,
                              .run = id};
        chip.layers.push_back(id);
        chip.macs += model.macs(id);
      }
    }
  }
  return outline;
}

}  // namespace chiplane
