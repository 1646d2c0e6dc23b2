#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/model.hpp"

namespace chiplane {

inline constexpr Count kMaxLayers = 10'000;
inline constexpr Count kMaxBatch = 65'536;
inline constexpr Count kMaxDimension = Count{1} << 24;
inline constexpr Count kMaxElements = Count{1} << 40;  // of a tensor, with its batch
inline constexpr Count kMaxWindow = 4'096;             // kernel, stride, dilation and pad
inline constexpr Count kMaxScale = 64;
inline constexpr Count kMaxInputs = 64;

/// Grows a model layer by layer, so that every model is valid and all its counts fit a `Count`.
/// Throws `InputError`, naming the layer; a reader of files adds the place.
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
  std::string unused_name(const std::string& wanted) const;

  Model model_;
  std::map<std::string, LayerId> ids_;
  Count macs_ = 0;
  Count weights_ = 0;
};

/// The window, padded so that the output has ceil(input / stride) positions: ONNX's `SAME_UPPER`.
Window with_same_padding(Window window, const Shape& input);

}  // namespace chiplane
