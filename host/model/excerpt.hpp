#pragma once

#include "model/model.hpp"

namespace chiplane {

/// Some consecutive layers of a model, as a model of their own. What they read from before becomes
/// an input, and what later layers read becomes an output.
struct Excerpt {
  Model model;
  /// For each of its layers and inputs, the layer of the whole model that makes that tensor.
  std::vector<LayerId> origins;
};

/// `range` must hold a layer that is not an input.
Excerpt excerpt_of(const Model& whole, LayerRange range);

/// For each layer, whether it is one of `ids` or one of them depends on it.
std::vector<bool> needed_for(const Model& model, const std::vector<LayerId>& ids);

}  // namespace chiplane
