#include "model/shape_rules.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spec/error.hpp"

namespace chiplane {
namespace {

std::string describe(const Shape& shape) {
  return fmt::format("{} x {} x {}", shape.height, shape.width, shape.channels);
}

std::string describe(const Layer& layer) {
  return fmt::format("'{}' ({})", layer.name, describe(layer.shape));
}

void check_range(std::string_view what, Count value, Count least, Count most) {
  if (value < least || value > most) {
    throw InputError(fmt::format("{} is {}; expected {} to {}", what, value, least, most));
  }
}

/// One axis of a window, over `size` input positions.
struct Axis {
  std::string_view positions;
  Count size, kernel, stride, dilation, pad_before, pad_after;

  Count span() const { return (kernel - 1) * dilation + 1; }
  Count padded() const { return pad_before + size + pad_after; }
  Count outputs() const { return (padded() - span()) / stride + 1; }
};

Axis axis_of(const Window& window, Count Pair::*axis, const Shape& input) {
  const bool is_vertical = axis == &Pair::y;
  const Axis result{is_vertical ? "rows" : "columns",
                    is_vertical ? input.height : input.width,
                    window.kernel.*axis,
                    window.stride.*axis,
                    window.dilation.*axis,
                    window.pad_before.*axis,
                    window.pad_after.*axis};
  check_range("kernel", result.kernel, 1, kMaxWindow);
  check_range("stride", result.stride, 1, kMaxWindow);
  check_range("dilation", result.dilation, 1, kMaxWindow);
  check_range("pad", result.pad_before, 0, kMaxWindow);
  check_range("pad", result.pad_after, 0, kMaxWindow);
  return result;
}

/// A pool over nothing but padding has no value.
void check_pool_padding(const Axis& axis) {
  const Count pad = std::max(axis.pad_before, axis.pad_after);
  if (pad >= axis.span()) {
    throw InputError(fmt::format("pad is {}; a pool's must be smaller than its window of {} {}",
                                 pad, axis.span(), axis.positions));
  }
  // A dilated window can also step right over a small input.
  for (Count i = 0; i < axis.outputs() && i * axis.stride < axis.pad_before; ++i) {
    const Count lead = axis.pad_before - i * axis.stride;
    if (round_up(lead, axis.dilation) - lead >= axis.size) {
      throw InputError(fmt::format("with dilation {}, a window misses all {} {} of the input",
                                   axis.dilation, axis.size, axis.positions));
    }
  }
}

Shape slide(const Layer& layer, const Layer& input, Count channels) {
  const auto outputs = [&](Count Pair::*along) {
    const Axis axis = axis_of(layer.window, along, input.shape);
    if (axis.span() > axis.padded()) {
      throw InputError(fmt::format("the kernel spans {} {}, but {} has only {} with padding",
                                   axis.span(), axis.positions, describe(input), axis.padded()));
    }
    if (layer.op != Op::Conv) {
      check_pool_padding(axis);
    }
    return axis.outputs();
  };
  return {outputs(&Pair::y), outputs(&Pair::x), channels};
}

Shape conv_shape(const Layer& conv, const Layer& input) {
  check_range("groups", conv.groups, 1, kMaxDimension);
  if (input.shape.channels % conv.groups != 0 || conv.shape.channels % conv.groups != 0) {
    throw InputError(
        fmt::format("groups is {}; it must divide both the channels of {} and the {} of the output",
                    conv.groups, describe(input), conv.shape.channels));
  }
  return slide(conv, input, conv.shape.channels);
}

Shape pool_shape(const Layer& pool, const Layer& input) {
  if (pool.op == Op::AvgPool && pool.window.dilation != Pair{}) {
    throw InputError("an avgpool takes no dilation");
  }
  return slide(pool, input, input.shape.channels);
}

Shape add_shape(const Layer& left, const Layer& right) {
  if (left.shape != right.shape) {
    throw InputError(fmt::format("cannot add {} and {}; their shapes must be equal", describe(left),
                                 describe(right)));
  }
  return left.shape;
}

Shape upsample_shape(const Pair& scale, const Shape& input) {
  check_range("scale", scale.y, 1, kMaxScale);
  check_range("scale", scale.x, 1, kMaxScale);
  return {input.height * scale.y, input.width * scale.x, input.channels};
}

Shape concat_shape(const Model& model, const Layer& concat) {
  const Layer& first = model.layers[concat.inputs.front()];
  Shape shape{first.shape.height, first.shape.width, 0};
  for (const LayerId id : concat.inputs) {
    const Layer& input = model.layers[id];
    if (input.shape.height != shape.height || input.shape.width != shape.width) {
      throw InputError(fmt::format("cannot join {} and {}; their heights and widths must be equal",
                                   describe(first), describe(input)));
    }
    shape.channels += input.shape.channels;
  }
  return shape;
}

void check_inputs(const Model& model, const Layer& layer) {
  const Count count = std::ssize(layer.inputs);
  if (layer.op == Op::Concat) {
    check_range("the number of inputs", count, 1, kMaxInputs);
  } else if (layer.op == Op::Add && count != 2) {
    throw InputError(fmt::format("an add takes 2 to {} inputs, but has {}", kMaxInputs, count));
  } else if (layer.op != Op::Add && count != 1) {
    throw InputError(fmt::format("{} takes one input, but has {}", name_of(layer.op), count));
  }
  if (std::ranges::max(layer.inputs) >= model.layers.size()) {
    throw InputError("it reads a layer that does not come before it");
  }
}

Shape unchecked_shape(const Model& model, const Layer& layer) {
  if (layer.op == Op::Input) {
    return layer.shape;
  }
  check_inputs(model, layer);
  const Layer& input = model.layers[layer.inputs.front()];
  switch (layer.op) {
    case Op::Conv: return conv_shape(layer, input);
    case Op::Dense: return {input.shape.height, input.shape.width, layer.shape.channels};
    case Op::Add: return add_shape(input, model.layers[layer.inputs.back()]);
    case Op::MaxPool:
    case Op::AvgPool: return pool_shape(layer, input);
    case Op::Upsample: return upsample_shape(layer.scale, input.shape);
    case Op::Concat: return concat_shape(model, layer);
    case Op::Flatten: return {1, 1, input.shape.elements()};
    case Op::Input: break;
  }
  return layer.shape;
}

}  // namespace

Shape infer_shape(const Model& model, const Layer& layer) {
  check_range("batch", model.batch, 1, kMaxBatch);
  const Shape shape = unchecked_shape(model, layer);
  const auto [least, most] = std::minmax({shape.height, shape.width, shape.channels});
  if (least < 1 || most > kMaxDimension) {
    throw InputError(fmt::format("its shape is {}; each dimension must be from 1 to {}",
                                 describe(shape), kMaxDimension));
  }
  if (shape.height * shape.width > kMaxElements / (shape.channels * model.batch)) {
    throw InputError(fmt::format("its shape is {} at batch {}; a tensor has at most 2^40 elements",
                                 describe(shape), model.batch));
  }
  return shape;
}

Window with_same_padding(Window window, const Shape& input) {
  for (Count Pair::*along : {&Pair::y, &Pair::x}) {
    const Axis axis = axis_of(window, along, input);
    const Count covered = (ceil_div(axis.size, axis.stride) - 1) * axis.stride + axis.span();
    const Count pad = std::max<Count>(covered - axis.size, 0);
    window.pad_before.*along = pad / 2;
    window.pad_after.*along = pad - pad / 2;
  }
  return window;
}

}  // namespace chiplane
