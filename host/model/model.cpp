#include "model/model.hpp"

#include <array>

#include "model/checked.hpp"

namespace chiplane {

Count Model::macs(LayerId id) const {
  // Every weight is used once at each output position.
  const Shape& shape = layers[id].shape;
  return checked_product({weights(id), batch, shape.height, shape.width});
}

Count Model::macs() const {
  Count total = 0;
  for (LayerId id = 0; id < layers.size(); ++id) {
    total = checked_sum(total, macs(id));
  }
  return total;
}

Count Model::weights(LayerId id) const {
  const Layer& layer = layers[id];
  if (layer.op != Op::Conv && layer.op != Op::Dense) {
    return 0;
  }
  return checked_product({layer.window.kernel.y, layer.window.kernel.x,
                          input_shape(id).channels / layer.groups, layer.shape.channels});
}

Count Model::weights() const {
  Count total = 0;
  for (LayerId id = 0; id < layers.size(); ++id) {
    total = checked_sum(total, weights(id));
  }
  return total;
}

std::vector<LayerId> Model::last_readers() const {
  std::vector<LayerId> readers(layers.size());
  for (LayerId id = kInput; id < layers.size(); ++id) {
    readers[id] = id;
    for (const LayerId input : layers[id].inputs) {
      readers[input] = id;
    }
  }
  return readers;
}

std::vector<LayerId> Model::outputs() const {
  const std::vector<LayerId> readers = last_readers();
  std::vector<LayerId> unread;
  for (LayerId id = kInput; id < layers.size(); ++id) {
    if (readers[id] == id) {
      unread.push_back(id);
    }
  }
  return unread;
}

std::string_view name_of(Op op) {
  constexpr std::array kNames = {"input",   "conv",     "dense",  "add",    "maxpool",
                                 "avgpool", "upsample", "concat", "flatten"};
  return kNames.at(static_cast<std::size_t>(op));
}

std::string_view name_of(Activation activation) {
  constexpr std::array kNames = {"none", "relu", "relu6", "leaky"};
  return kNames.at(static_cast<std::size_t>(activation));
}

}  // namespace chiplane
