#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/units.hpp"

namespace chiplane {

/// One sample of a tensor. Channels are the fastest axis. `[rows, features]` has a width of 1.
struct Shape {
  Count height = 1;
  Count width = 1;
  Count channels = 1;

  Count elements() const { return height * width * channels; }
  bool operator==(const Shape&) const = default;
};

struct Pair {
  Count y = 1;
  Count x = 1;

  Count area() const { return y * x; }
  bool operator==(const Pair&) const = default;
};

/// Which input positions a convolution or a pool reads for each output position.
struct Window {
  Pair kernel;
  Pair stride;
  Pair dilation;
  Pair pad_before{0, 0};
  Pair pad_after{0, 0};

  bool operator==(const Window&) const = default;
};

enum class Op { Input, Conv, Dense, Add, MaxPool, AvgPool, Upsample, Concat, Flatten };
enum class Activation { None, Relu, Relu6, Leaky };

/// A layer's index in `Model::layers`, which also names the tensor that it produces.
using LayerId = std::size_t;
inline constexpr LayerId kInput = 0;

struct Layer {
  std::string name;
  Op op = Op::Input;
  std::vector<LayerId> inputs;  // all earlier in the model; an add has exactly two
  Shape shape;                  // of the output
  Window window;                // conv and pools; the default for every other op
  Count groups = 1;             // conv
  Pair scale;                   // upsample, by repeating the nearest value
  Activation activation = Activation::None;
  double leaky_slope = 0.1;  // in [0, 1)
};

/// A network as a graph of layers in execution order. `layers[kInput]` is its input.
struct Model {
  std::string name;
  Count batch = 1;
  std::vector<Layer> layers;
  std::vector<std::string> assumptions;

  const Shape& input_shape(LayerId id) const { return layers[layers[id].inputs.front()].shape; }

  /// Of one inference, so for the whole batch. Padded taps count.
  Count macs(LayerId id) const;
  Count macs() const;
  /// Elements of weight tensors, without biases.
  Count weights(LayerId id) const;
  Count weights() const;
  /// Of one inference, at one byte an element.
  Bytes output_bytes(LayerId id) const { return batch * layers[id].shape.elements(); }
  /// For each layer, the last that reads it; an output is its own.
  std::vector<LayerId> last_readers() const;
  /// The layers that nothing reads, in order.
  std::vector<LayerId> outputs() const;
};

std::string_view name_of(Op op);
std::string_view name_of(Activation activation);

}  // namespace chiplane
