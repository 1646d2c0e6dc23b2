#pragma once

#include <span>

#include "compiler/allocate.hpp"
#include "compiler/plan.hpp"

namespace chiplane {

/// The tensors that one chip holds, and how its kernels use them.
class StageTensors {
 public:
  /// A chip that `relays` also holds the tensors that only pass through it.
  StageTensors(const Graph& graph, Stage stage, bool relays);

  std::span<const Kernel> kernels() const { return kernels_; }
  const std::vector<LayerId>& ids() const { return ids_; }
  std::size_t index_of(LayerId id) const;

  bool arrives(LayerId id) const { return id < stage_.first; }
  bool leaves(LayerId id) const;
  /// Whether the kernel shares a tensor with a link or with the other unit.
  bool paced(const Kernel& kernel) const;

  /// In the order of `ids`. With `dedicated`, tensors that arrive or leave share their addresses
  /// with nothing, so the links can work on one inference while the chip works on another.
  std::vector<Allocation> allocations(bool dedicated) const;

 private:
  void add_rivals(LayerId a, LayerId b);
  void add_rivals(const Kernel& vector, const Kernel& matrix);

  const Graph& graph_;
  Stage stage_;
  std::span<const Kernel> kernels_;
  std::vector<LayerId> ids_;
  std::vector<Allocation> allocations_;
  std::vector<bool> used_by_vector_unit_;
};

}  // namespace chiplane
