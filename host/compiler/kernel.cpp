#include "compiler/kernel.hpp"

#include "compiler/input_stacking.hpp"
#include "generated/isa.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

Box box_of(const Model& model, LayerId id) {
  const Shape& shape = model.layers[id].shape;
  return whole_box(model.batch, shape.height, shape.width, shape.channels);
}

Box as_one_row(const Box& box) { return whole_box(1, 1, box.pixels(), box.channels.count); }
Box as_one_pixel(const Box& box) { return whole_box(1, 1, 1, box.bytes()); }

/// The most groups that fit the array side by side, and divide the layer evenly.
Count groups_to_merge(const Kernel& kernel, const ArraySpec& array) {
  Count merged = std::min(array.rows / kernel.group_inputs(), array.cols / kernel.group_outputs());
  while (merged > 1 && kernel.groups % merged != 0) {
    --merged;
  }
  return std::max<Count>(merged, 1);
}

void lower_convolution(Kernel& kernel, const Layer& layer, const ArraySpec& array) {
  kernel.groups = layer.groups;
  kernel.macs_per_output = layer.window.kernel.area() * kernel.group_inputs();
  if (layer.groups > 1 && kernel.group_inputs() == 1 && kernel.group_outputs() == 1 &&
      layer.window.kernel.area() <= isa::kDepthwiseTaps) {
    kernel.kind = Kernel::Kind::Depthwise;
    kernel.groups = 1;
  } else {
    kernel.kind = Kernel::Kind::Matrix;
    kernel.groups /= groups_to_merge(kernel, array);
  }
}

void lower_layer(const Model& model, LayerId id, const ArraySpec& array,
                 std::vector<Kernel>& kernels) {
  const Layer& layer = model.layers[id];
  Kernel kernel{.layer = id,
                .inputs = layer.inputs,
                .in = box_of(model, layer.inputs.front()),
                .out = box_of(model, id),
                .out_channels = {0, layer.shape.channels},
                .window = layer.window,
                .scale = layer.scale};
  switch (layer.op) {
    case Op::Conv:
    case Op::Dense:
      lower_convolution(kernel, layer, array);
      if (layer.window == Window{}) {
        kernel.in = as_one_row(kernel.in);
        kernel.out = as_one_row(kernel.out);
      }
      break;
    case Op::MaxPool: kernel.kind = Kernel::Kind::Max; break;
    case Op::Upsample: kernel.kind = Kernel::Kind::Upsample; break;
    case Op::Add: kernel.kind = Kernel::Kind::Add; [[fallthrough]];
    case Op::Flatten:
      kernel.in = kernel.out = as_one_pixel(kernel.out);
      kernel.out_channels = kernel.out.channels;
      break;
    case Op::Concat:
      kernel.out = as_one_row(kernel.out);
      kernel.out_channels = {0, 0};
      for (const LayerId input : layer.inputs) {
        kernel.inputs = {input};
        kernel.in = as_one_row(box_of(model, input));
        kernel.out_channels = {kernel.out_channels.end(), kernel.in.channels.count};
        kernels.push_back(kernel);
        ++kernel.operand;
      }
      return;
    case Op::AvgPool:
    case Op::Input: break;
    default: throw InputError("layer '" + layer.name + "' cannot be compiled yet");
  }
  kernels.push_back(kernel);
}

}  // namespace

Graph lower(const Model& model, const ArraySpec& array, bool stack_input) {
  Graph graph{.last_readers = model.last_readers(), .stacks_input = stack_input};
  for (LayerId id = kInput; id < model.layers.size(); ++id) {
    graph.first_kernel.push_back(graph.kernels.size());
    graph.tensor_bytes.push_back(model.output_bytes(id));
    if (id != kInput) {
      lower_layer(model, id, array, graph.kernels);
    }
  }
  graph.first_kernel.push_back(graph.kernels.size());

  if (stack_input) {
    graph.kernels.front() = with_stacked_input(graph.kernels.front());
    graph.tensor_bytes[kInput] = graph.kernels.front().in.bytes();
  }
  return graph;
}

}  // namespace chiplane
