#include "compiler/emit/host_map.hpp"

#include "model/checked.hpp"

namespace chiplane {
namespace {

std::vector<HostTask> host_tasks(const Model& model, Frequency clock) {
  std::vector<HostTask> tasks;
  Bytes offset = 0;
  for (LayerId id = kInput; id < model.layers.size(); ++id) {
    if (model.layers[id].op == Op::Host) {
      tasks.push_back({offset, model.input_bytes(id), model.output_bytes(id),
                       to_cycles(model.layers[id].host_time, clock), id});
      offset += model.input_bytes(id) + model.output_bytes(id);
    }
  }
  return tasks;
}

}  // namespace

HostMap map_host(const Model& model, const Graph& graph, Frequency clock, Count inferences) {
  HostMap map{.layout = {.inferences = inferences}, .tasks = host_tasks(model, clock)};
  HostLayout& layout = map.layout;
  for (const GraphTensor& tensor : graph.tensors) {
    layout.input_bytes += tensor.is_input ? tensor.bytes() : 0;
    layout.output_bytes += tensor.is_output ? tensor.bytes() : 0;
  }
  for (const HostTask& task : map.tasks) {
    layout.scratch_bytes += task.input_bytes + task.output_bytes;
  }
  // Host addresses must leave room for `Access::kHostBase`.
  checked_product({2, inferences, layout.input_bytes + layout.output_bytes + layout.scratch_bytes});

  FarEnd input{.inference_step = layout.input_bytes};
  FarEnd output{.address = layout.outputs_address(), .inference_step = layout.output_bytes};
  for (LayerId id = kInput; id < graph.layers(); ++id) {
    const GraphTensor& tensor = graph.tensors[id];
    if (tensor.is_input || tensor.is_output) {
      FarEnd& next = tensor.is_input ? input : output;
      map.tensors[id] = next;
      next.address += tensor.bytes();
    }
    if (model.layers[id].op == Op::Host) {
      const Bytes address = layout.scratch_address() + map.tasks[map.scratch.size()].offset;
      map.scratch[id] = {.address = address, .inference_step = layout.scratch_bytes};
    }
  }
  return map;
}

}  // namespace chiplane
