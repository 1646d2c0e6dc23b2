#pragma once

#include <span>

#include "compiler/allocate.hpp"
#include "compiler/plan.hpp"

namespace chiplane {

/// With what a tensor that arrives or leaves may share its addresses.
enum class Buffering {
  Dedicated,  // nothing, so the links can work on one inference while the chip works on another
  Staggered,  // not the neighbouring layer's tensors, so the links can work during that layer
  Shared,
};

/// What a chip does with a tensor that a later chip needs, and that it has long before its own end.
enum class Passing {
  Relay,    // holds it, even if it does not read it, and sends it on at once
  Defer,    // likewise, but sends it last, when the next chip is ready for it
  Forward,  // leaves it to the router, unless it makes or reads it
};

/// The tensors that one chip holds, and how its kernels use them.
class StageTensors {
 public:
  StageTensors(const Graph& graph, Stage stage, Passing passing);

  Stage stage() const { return stage_; }
  std::span<const Kernel> kernels() const { return kernels_; }
  const std::vector<LayerId>& ids() const { return ids_; }
  std::size_t index_of(LayerId id) const;

  bool is_input(LayerId id) const { return graph_.tensors[id].is_input; }
  bool arrives(LayerId id) const;
  bool leaves(LayerId id) const;
  bool leaves_last(LayerId id) const;
  /// Whether there is a layer before its arrival, and one after its departure.
  bool crosses_midway(LayerId id) const;
  /// Whether one of the network's further inputs arrives midway.
  bool has_late_input() const;
  /// True of the network's inputs, and of the outputs that nothing reads.
  bool can_stay_at_host(LayerId id) const;
  /// Whether the kernel shares a tensor with a link or with the other unit.
  bool paced(const Kernel& kernel) const;

  /// In the order of `ids`.
  std::vector<Allocation> allocations(Buffering buffering) const;

 private:
  void find_lives();
  void find_rivals();
  void add_rivals(LayerId a, LayerId b);
  void add_rivals(const Kernel& vector, const Kernel& matrix);

  const Graph& graph_;
  Stage stage_;
  Passing passing_;
  std::span<const Kernel> kernels_;
  std::vector<LayerId> ids_;
  std::vector<Allocation> allocations_;
  std::vector<bool> used_by_vector_unit_;
};

}  // namespace chiplane
