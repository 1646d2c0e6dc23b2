#include "compiler/add_data.hpp"

#include "compiler/encode.hpp"
#include "compiler/input_stacking.hpp"
#include "compiler/weight_image.hpp"

namespace chiplane {
namespace {

CoreImage image_of(const Model& model, const Parameters& parameters, const Graph& graph,
                   const ChipPlan& plan, const ArraySpec& array) {
  CoreImage image;
  for (std::size_t index = graph.first_kernel[plan.stage.first];
       const KernelPlan& placed : plan.kernels) {
    const Kernel& kernel = graph.kernels[index++];
    if (kernel.has_records()) {
      (placed.weights.tier == Tier::Dram ? image.dram : image.sram)
          .push_back({placed.weights.address,
                      weight_image(model, parameters[kernel.layer], kernel, placed.tile, array)});
    }
  }
  return image;
}

/// The host keeps each input's batch together, while `samples` has each sample's inputs together.
void append_inputs(ByteString& sent, const Model& model, const ByteString& samples,
                   const Graph& graph, std::uint8_t first_zero) {
  const Bytes sample_bytes = model.sample_bytes();
  Bytes offset = 0;
  for (const LayerId id : model.inputs()) {
    const Bytes bytes = model.layers[id].shape.elements();
    ByteString input;
    for (Count sample = 0; sample < model.batch; ++sample) {
      const auto first = samples.begin() + sample * sample_bytes + offset;
      input.insert(input.end(), first, first + bytes);
    }
    if (id == kInput && graph.stacks_input) {
      input = stack_input(model, input, first_zero);
    }
    sent.insert(sent.end(), input.begin(), input.end());
    offset += bytes;
  }
}

}  // namespace

void add_data(Job& job, const Model& model, const Parameters& parameters, const Plan& plan,
              const SystemSpec& system, const std::vector<ByteString>& inputs) {
  const auto quantise_all = [&](auto& steps) {
    for (auto& step : steps) {
      quantise(step.encoding, plan.graph.kernels[step.kernel], parameters);
    }
  };
  JobData& data = job.data;
  for (std::size_t chip = 0; chip < plan.chips.size(); ++chip) {
    quantise_all(job.programs[chip].matrix);
    quantise_all(job.programs[chip].vector);
    data.cores.push_back(
        image_of(model, parameters, plan.graph, plan.chips[chip], system.chip.array));
  }
  data.cores.resize(job.programs.size());
  for (const ByteString& input : inputs) {
    append_inputs(data.inputs, model, input, plan.graph, parameters[kInput].zero);
  }
}

}  // namespace chiplane
