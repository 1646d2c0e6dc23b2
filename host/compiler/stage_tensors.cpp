#include "compiler/stage_tensors.hpp"

namespace chiplane {

StageTensors::StageTensors(const Graph& graph, Stage stage, bool relays)
    : graph_(graph),
      stage_(stage),
      kernels_(graph.kernels.data() + graph.first_kernel[stage.first],
               graph.kernels.data() + graph.first_kernel[stage.end]),
      used_by_vector_unit_(graph.layers()) {
  std::vector<LayerId> last_uses(stage.end, 0);
  for (const Kernel& kernel : kernels_) {
    for (const LayerId id : kernel.inputs) {
      last_uses[id] = kernel.layer;
      used_by_vector_unit_[id] = used_by_vector_unit_[id] || !kernel.on_array();
    }
    last_uses[kernel.layer] = kernel.layer;
    used_by_vector_unit_[kernel.layer] = !kernel.on_array();
  }
  // What arrives does so before the first layer, and what is relayed leaves then too.
  for (LayerId id = kInput; id < stage.end; ++id) {
    if (last_uses[id] != 0 || (relays && id != kInput && graph.last_readers[id] >= stage.end)) {
      const auto born = static_cast<Count>(std::max(id, stage.first - 1));
      ids_.push_back(id);
      allocations_.push_back(
          {graph.tensor_bytes[id],
           {born, std::max<Count>(0, static_cast<Count>(last_uses[id]) - born) + 1}});
    }
  }

  // A vector kernel overlaps the matrix kernels on either side of it.
  const Kernel* before = nullptr;
  std::vector<const Kernel*> between;
  for (const Kernel& kernel : kernels_) {
    if (kernel.on_array()) {
      for (const Kernel* vector : between) {
        add_rivals(*vector, kernel);
      }
      between.clear();
      before = &kernel;
    } else {
      between.push_back(&kernel);
      if (before != nullptr) {
        add_rivals(kernel, *before);
      }
    }
    // A link writes what arrives, and reads what leaves, while the kernel does the opposite.
    for (const LayerId id : kernel.inputs) {
      if (arrives(id) || leaves(kernel.layer)) {
        add_rivals(id, kernel.layer);
      }
    }
  }
}

std::size_t StageTensors::index_of(LayerId id) const {
  return std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin();
}

bool StageTensors::leaves(LayerId id) const {
  return graph_.is_output(id) || (id != kInput && graph_.last_readers[id] >= stage_.end);
}

bool StageTensors::paced(const Kernel& kernel) const {
  const LayerId input = kernel.inputs.front();
  return arrives(input) || leaves(kernel.layer) || used_by_vector_unit_[kernel.layer] ||
         !graph_.kernels[graph_.first_kernel[input]].on_array();
}

std::vector<Allocation> StageTensors::allocations(bool dedicated) const {
  std::vector<Allocation> all = allocations_;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (dedicated && (arrives(ids_[index]) || leaves(ids_[index]))) {
      all[index].life = {0, static_cast<Count>(stage_.end)};
    }
  }
  return all;
}

void StageTensors::add_rivals(LayerId a, LayerId b) {
  if (a != b) {
    allocations_[index_of(a)].rivals.push_back(index_of(b));
    allocations_[index_of(b)].rivals.push_back(index_of(a));
  }
}

// A bank serves one read and one write a cycle, so inputs contend with inputs, and outputs with
// outputs.
void StageTensors::add_rivals(const Kernel& vector, const Kernel& matrix) {
  for (const LayerId input : vector.inputs) {
    add_rivals(input, matrix.inputs.front());
  }
  add_rivals(vector.layer, matrix.layer);
}

}  // namespace chiplane
