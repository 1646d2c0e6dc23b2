// Operators that cut, join, pad or repeat tensors.

#include <numeric>

#include "import/onnx/ops/operators.hpp"
#include "import/onnx/refuse.hpp"
#include "model/checked.hpp"

namespace chiplane::onnx_import {
namespace {

/// Input `n` or the attribute, and otherwise the first `count` axes.
Axes axes_or_first(const Call& call, std::size_t n, std::size_t count) {
  Dims first(count);
  std::iota(first.begin(), first.end(), 0);
  return to_axes(call.integers("axes", n).value_or(first), call.input(0)->rank());
}

Ref slice_axis(Dataflow& flow, Ref x, std::size_t axis, Count start, Count end, Count step) {
  if (step == 0) {
    refuse("its step is 0");
  }
  const Count size = x->dims[axis];
  if (size == 0) {
    return x;
  }
  const auto within = [&](Count position, Count least) {
    return std::clamp(position < 0 ? position + size : position, least, step > 0 ? size : size - 1);
  };
  start = within(start, 0);
  const Count distance = step > 0 ? within(end, 0) - start : start - within(end, -1);
  return flow.slice(x, axis, start, ceil_div(std::max<Count>(distance, 0), std::abs(step)), step);
}

Ref slice(Call& call) {
  const Dims starts = call.required_integers("starts", 1);
  const Dims ends = call.required_integers("ends", 2);
  const Axes axes = axes_or_first(call, 3, starts.size());
  const Dims steps = call.integers("steps", 4).value_or(Dims(starts.size(), 1));
  if (ends.size() != starts.size() || axes.size() != starts.size() ||
      steps.size() != starts.size()) {
    refuse("its starts, ends, axes and steps differ in number");
  }
  const Ref x = call.input(0);
  Ref y = x;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    y = slice_axis(call.flow, y, axes[i], starts[i], ends[i], steps[i]);
  }
  // One copy does for several axes.
  return y->is_constant() || y == x || y->operands.front() == x
             ? y
             : call.flow.move("crop", {x}, y->dims);
}

Ref split(Call& call) {
  const Ref x = call.input(0);
  const std::size_t axis = call.axis(x, 0);
  const Count size = x->dims[axis];
  const Count parts = std::ssize(call.outputs);
  Dims sizes = call.integers("split", 1).value_or(Dims());
  if (sizes.empty()) {
    sizes.assign(parts, ceil_div(size, parts));
    sizes.back() = size - (parts - 1) * sizes.front();
  }
  if (std::ssize(sizes) != parts || std::ranges::min(sizes) < 0 ||
      std::accumulate(sizes.begin(), sizes.end(), Count{0}, checked_sum) != size) {
    refuse("cannot split {} into {} parts of {}", size, parts, shown(sizes));
  }
  Count start = 0;
  for (std::size_t n = 0; n < sizes.size(); start += sizes[n++]) {
    call.set_output(n, call.flow.slice(x, axis, start, sizes[n]));
  }
  return call.outputs.front();
}

Ref concat(Call& call) {
  Refs parts = call.all_inputs();
  // PyTorch starts a list that it joins with an empty tensor of one axis.
  const Ref widest = std::ranges::max(parts, {}, &Tensor::rank);
  std::erase_if(parts, [&](Ref part) { return part != widest && part->dims == Dims{0}; });
  return call.flow.concat(parts, call.axis(widest, 1));
}

/// The one number that the node pads with, if there is one and it crops nothing.
std::optional<double> fill_of(const Call& call, const Dims& pads) {
  if (call.text("mode", "constant") != "constant" || std::ranges::min(pads) < 0) {
    return std::nullopt;
  }
  const Ref given = call.optional_input(2);
  return given == nullptr || given->elements() == 0 ? call.number("value", 0) : given->scalar();
}

Ref pad(Call& call) {
  const Ref x = call.input(0);
  const Dims pads = call.required_integers(call.opset < 2 ? "paddings" : "pads", 1);
  const Axes axes = axes_or_first(call, 3, x->rank());
  if (pads.size() != 2 * axes.size()) {
    refuse("its pads are {}; expected {} numbers", shown(pads), 2 * axes.size());
  }
  if (std::ranges::all_of(pads, [](Count size) { return size == 0; })) {
    return call.flow.same(x);
  }
  Tensor y{.kind = Kind::Pad,
           .dims = x->dims,
           .operands = {x},
           .function = "pad",
           .offsets = Dims(x->rank()),
           .fill = fill_of(call, pads)};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    y.offsets[axes[i]] = pads[i];
    y.dims[axes[i]] += pads[i] + pads[i + axes.size()];
  }
  if (!y.fill) {
    return call.flow.add(y);
  }
  return call.flow.fold(y, [&, fill = *y.fill](Dims index) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      index[axis] -= y.offsets[axis];
      if (index[axis] < 0 || index[axis] >= x->dims[axis]) {
        return fill;
      }
    }
    return x->at(index);
  });
}

/// `x` repeated along each axis until it fills `dims`.
Ref repeated(Dataflow& flow, const char* function, Ref x, const Dims& dims) {
  if (check_dims(dims); product(dims) == x->elements()) {
    return flow.reshape(x, dims);
  }
  const Dims sizes = with_rank(x->dims, dims.size());
  return flow.fold({.kind = Kind::Move, .dims = dims, .operands = {x}, .function = function},
                   [&](Dims index) {
                     std::ranges::transform(index, sizes, index.begin(), std::modulus());
                     return x->at(index);
                   });
}

Ref expand(Call& call) {
  const Ref x = call.input(0);
  return repeated(call.flow, "broadcast", x, broadcast(x->dims, call.input_integers(1)));
}

Ref tile(Call& call) {
  const Ref x = call.input(0);
  Dims dims = call.input_integers(1);
  if (dims.size() != x->rank()) {
    refuse("cannot repeat {} by {}", shown(x->dims), shown(dims));
  }
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    dims[axis] = checked_product({dims[axis], x->dims[axis]});
  }
  return repeated(call.flow, "tile", x, dims);
}

Ref triangle(Call& call) {
  return call.flow.move("triangle", {call.input(0)}, call.input(0)->dims);
}

}  // namespace

Operators rearranging_operators() {
  return {{"Slice", slice},   {"Split", split}, {"Concat", concat}, {"Pad", pad},
          {"Expand", expand}, {"Tile", tile},   {"Trilu", triangle}};
}

}  // namespace chiplane::onnx_import
