#pragma once

#include "compiler/box.hpp"
#include "model/model.hpp"
#include "spec/system.hpp"

namespace chiplane {

/// A layer, or one input of a concat, in the terms of the unit that runs it. It may see its tensors
/// in other shapes than the model does, but never with their bytes in another order.
struct Kernel {
  enum class Kind { Matrix, Depthwise, Sum, Max, Add, Upsample };

  LayerId layer = 0;
  Kind kind = Kind::Sum;
  std::vector<LayerId> inputs;  // two for an add
  std::size_t operand = 0;      // which of the layer's inputs the first is

  Box in;
  Box out;
  Range out_channels;  // those of `out` that it writes
  Window window;
  Pair scale;
  /// Narrow groups of the layer share the array, so a kernel may have fewer and wider ones.
  Count groups = 1;
  Count macs_per_output = 0;

  bool on_array() const { return kind == Kind::Matrix; }
  bool has_weights() const { return kind == Kind::Matrix || kind == Kind::Depthwise; }
  Count group_inputs() const { return in.channels.count / groups; }
  Count group_outputs() const { return out_channels.count / groups; }
};

/// A model as the hardware runs it. Tensors keep the ids of the layers that produce them.
struct Graph {
  std::vector<Kernel> kernels;
  /// Layer `id` has the kernels from `first_kernel[id]` up to `first_kernel[id + 1]`.
  std::vector<std::size_t> first_kernel;
  std::vector<Bytes> tensor_bytes;
  std::vector<LayerId> last_readers;
  /// The host sends each row of the first layer's output its input rows interleaved, so that a
  /// whole thin window is one run of bytes.
  bool stacks_input = false;

  LayerId layers() const { return tensor_bytes.size(); }
  bool is_output(LayerId id) const { return last_readers[id] == id; }
};

Graph lower(const Model& model, const ArraySpec& array, bool stack_input);

}  // namespace chiplane
