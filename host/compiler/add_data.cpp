#include "compiler/add_data.hpp"

#include "compiler/encode.hpp"
#include "compiler/input_stacking.hpp"
#include "compiler/weight_image.hpp"

namespace chiplane {
namespace {

ChipImage image_of(const Model& model, const Parameters& parameters, const Graph& graph,
                   const ChipPlan& plan, const ArraySpec& array) {
  ChipImage image;
  for (std::size_t index = graph.first_kernel[plan.stage.first];
       const KernelPlan& placed : plan.kernels) {
    const Kernel& kernel = graph.kernels[index++];
    if (kernel.has_weights()) {
      (placed.weights.in_dram ? image.dram : image.sram)
          .push_back({placed.weights.address,
                      weight_image(model, parameters[kernel.layer], kernel, placed.tile, array)});
    }
  }
  return image;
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
    data.chips.push_back(
        image_of(model, parameters, plan.graph, plan.chips[chip], system.chip.array));
  }
  for (const ByteString& input : inputs) {
    const ByteString sent =
        plan.graph.stacks_input ? stack_input(model, input, parameters[kInput].zero) : input;
    data.inputs.insert(data.inputs.end(), sent.begin(), sent.end());
  }
}

}  // namespace chiplane
