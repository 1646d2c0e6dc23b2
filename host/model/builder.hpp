#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/model.hpp"
#include "model/shape_rules.hpp"

namespace chiplane {

/// Grows a model layer by layer, so that every model is valid and all its counts fit a `Count`.
/// Throws `InputError`, naming the layer, which is then left out; a file's reader adds the place.
class ModelBuilder {
 public:
  ModelBuilder(std::string name, Shape input, Count batch = 1);

  /// Checks the layer and infers its shape. A conv or a dense gives its output channels in
  /// `shape.channels`. Without `inputs` it reads the last layer; without a `name` it gets one.
  /// An add of more than two inputs becomes a chain, whose last link is returned.
  LayerId append(Layer layer);

  /// Records something that the model takes for granted, once.
  void assume(std::string assumption);

  std::optional<LayerId> find(const std::string& name) const;
  LayerId last() const { return model_.layers.size() - 1; }
  const Model& model() const { return model_; }

 private:
  LayerId append_one(Layer layer);
  LayerId append_add_chain(Layer add);
  void check(const Layer& layer) const;
  std::string unused_name(const std::string& wanted) const;

  Model model_;
  std::map<std::string, LayerId> ids_;
  Count macs_ = 0;  // so far, to refuse the layer that overflows the total
};

}  // namespace chiplane
