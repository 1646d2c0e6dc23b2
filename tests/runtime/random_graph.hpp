#pragma once

#include "model/builder.hpp"
#include "runtime/random_case.hpp"

namespace chiplane {

/// Draws networks as importers make them: with views, planes, and several inputs and outputs.
class RandomGraph {
 public:
  /// Without `timed_ops` the RTL computes every layer.
  RandomGraph(std::uint64_t seed, bool timed_ops) : random_(seed), timed_ops_(timed_ops) {}

  Model network();
  /// As `--set` would take them, over `edge`.
  Settings system(const Model& model);

 private:
  Count between(Count low, Count high) { return random_.between(low, high); }
  bool one_in(Count odds) { return between(1, odds) == 1; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

  Shape any_shape();
  Count divisor_of(Count value);
  Shape view_of(const Shape& shape);
  /// Makes `layer` also read a tensor as `view`: an earlier one if one suits, or else a new input.
  void read_also(ModelBuilder& builder, Layer& layer, const Shape& view);
  Layer layer(ModelBuilder& builder);
  void draw_computed(ModelBuilder& builder, Layer& layer);
  void draw_timed(ModelBuilder& builder, Layer& layer);

  RandomCase random_;
  bool timed_ops_;
};

}  // namespace chiplane
