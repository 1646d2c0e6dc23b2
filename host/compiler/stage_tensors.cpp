#include "compiler/stage_tensors.hpp"

namespace chiplane {

StageTensors::StageTensors(const Graph& graph, Stage stage, Passing passing)
    : graph_(graph),
      stage_(stage),
      passing_(passing),
      kernels_(graph.kernels.data() + graph.first_kernel[stage.first],
               graph.kernels.data() + graph.first_kernel[stage.end]),
      used_by_vector_unit_(graph.layers()) {
  find_lives();
  find_rivals();
}

void StageTensors::find_lives() {
  // From the first layer of the stage that touches each tensor to the last.
  std::vector<Range> uses(stage_.end, {0, 0});
  const auto use = [&](LayerId id, const Kernel& kernel) {
    const auto layer = static_cast<Count>(kernel.layer);
    uses[id].first = uses[id].count == 0 ? layer : uses[id].first;
    uses[id].count = layer - uses[id].first + 1;
    used_by_vector_unit_[id] = used_by_vector_unit_[id] || !kernel.on_array();
  };
  for (const Kernel& kernel : kernels_) {
    for (const LayerId id : kernel.inputs) {
      use(id, kernel);
    }
    use(kernel.layer, kernel);
  }

  for (LayerId id = kInput; id < stage_.end; ++id) {
    const GraphTensor& tensor = graph_.tensors[id];
    Range life = uses[id];
    if (life.count == 0 && (passing_ == Passing::Forward || !leaves(id))) {
      continue;
    }
    // What other chips send arrives before the first layer, and what is relayed leaves then too.
    if (id < stage_.first && !tensor.is_input) {
      const auto born = static_cast<Count>(stage_.first) - 1;
      life = {born, std::max<Count>(life.end() - born, 1)};
    }
    if (leaves_last(id)) {
      life.count = static_cast<Count>(stage_.end) - life.first;
    }
    ids_.push_back(id);
    allocations_.push_back({tensor.bytes, life});
  }
}

void StageTensors::find_rivals() {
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
      add_rivals(kernel.inputs.front(), kernel.inputs.back());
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

bool StageTensors::arrives(LayerId id) const {
  return id < stage_.first || graph_.tensors[id].is_input;
}

bool StageTensors::leaves(LayerId id) const {
  const GraphTensor& tensor = graph_.tensors[id];
  return (tensor.is_output && stage_.has(id)) ||
         (!tensor.is_input && tensor.last_reader >= stage_.end);
}

bool StageTensors::leaves_last(LayerId id) const {
  // What is made this near the end can cross while the last layers run.
  constexpr LayerId kNear = 4;
  const GraphTensor& tensor = graph_.tensors[id];
  return passing_ == Passing::Defer && !tensor.is_input && tensor.last_reader >= stage_.end &&
         id + kNear < stage_.end - 1;
}

bool StageTensors::can_stay_at_host(LayerId id) const {
  return graph_.tensors[id].is_input || graph_.tensors[id].last_reader == id;
}

bool StageTensors::has_late_input() const {
  return std::ranges::any_of(ids_, [&](LayerId id) {
    return id != kInput && graph_.tensors[id].is_input && crosses_midway(id);
  });
}

bool StageTensors::crosses_midway(LayerId id) const {
  const Range& life = allocations_[index_of(id)].life;
  return (!arrives(id) || life.first > static_cast<Count>(kernels_.front().layer)) &&
         (!leaves(id) || life.end() <= static_cast<Count>(kernels_.back().layer));
}

bool StageTensors::paced(const Kernel& kernel) const {
  const LayerId input = kernel.inputs.front();
  return arrives(input) || leaves(kernel.layer) || used_by_vector_unit_[kernel.layer] ||
         !graph_.on_array(input);
}

std::vector<Allocation> StageTensors::allocations(Buffering buffering) const {
  std::vector<Allocation> all = allocations_;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const LayerId id = ids_[index];
    Range& life = all[index].life;
    if (!arrives(id) && !leaves(id)) {
      continue;
    }
    if (buffering == Buffering::Dedicated) {
      life = {0, static_cast<Count>(stage_.end)};
    } else if (buffering == Buffering::Staggered && crosses_midway(id)) {
      const auto layer_of = [&](std::size_t kernel) {
        return static_cast<Count>(graph_.kernels[kernel].layer);
      };
      const Count first = arrives(id) ? layer_of(graph_.first_kernel[life.first] - 1) : life.first;
      const Count end = leaves(id) ? layer_of(graph_.first_kernel[life.end()]) + 1 : life.end();
      life = {first, end - first};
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
