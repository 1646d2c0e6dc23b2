#include <algorithm>

#include "import/onnx/lower/placing.hpp"

namespace chiplane::onnx_import {
namespace {

/// Whether it only scales or shifts one tensor by constants.
bool is_affine(const Tensor& tensor) {
  const Refs activations = tensor.activations();
  const std::string& f = tensor.function;
  return tensor.kind == Kind::Pointwise && activations.size() == 1 &&
         activations.front()->elements() == tensor.elements() &&
         (f == "add" || f == "sub" || f == "mul" || f == "neg" || f == "affine" ||
          (f == "div" && tensor.operands.back()->is_constant()));
}

/// The axes along which its constants vary.
Axes varying_axes(const Tensor& tensor) {
  Dims dims(tensor.rank(), 1);
  for (const Ref operand : tensor.operands) {
    dims = operand->is_constant() ? broadcast(dims, operand->dims) : dims;
  }
  Axes axes = axis_range(0, dims.size());
  std::erase_if(axes, [&](std::size_t axis) { return dims[axis] == 1; });
  return axes;
}

bool is_per_channel(const Tensor& tensor, const Layout& layout, Count channels) {
  const std::optional<Count> period = layout.period(tensor.dims, varying_axes(tensor));
  return period && channels % *period == 0;
}

bool reverses_order(const Tensor& tensor) {
  const auto result = [&](double x) {
    const auto value = [&](Ref operand) {
      return operand->is_constant() ? operand->scalar().value_or(1) : x;
    };
    return tensor.formula({value(tensor.operands.front()), value(tensor.operands.back())});
  };
  return tensor.formula && result(1) < result(0);
}

/// Whether the bytes can stay as they are, under another scale or zero point.
bool only_requantises(const Tensor& tensor) {
  return varying_axes(tensor).empty() && !reverses_order(tensor);
}

bool fold_backwards(Draft& draft, const Tensor& tensor, const Placed& x) {
  Layer& layer = draft.layer(x);
  const bool has_own_constants = layer.op == Op::Norm || layer.function == "affine";
  const bool is_table =
      layer.op == Op::Activate && !layer.function.empty() && varying_axes(tensor).empty();
  if (!x.is_private || layer.activation != Activation::None ||
      !(traits_of(layer.op).has_weights || has_own_constants || is_table) ||
      !is_per_channel(tensor, x.layout, layer.shape.channels)) {
    return false;
  }
  if (has_own_constants && !varying_axes(tensor).empty()) {
    layer.constants = std::max(layer.constants, 2 * layer.shape.channels);
  }
  draft.alias(tensor, "folded", x);
  return true;
}

/// The next layer's weights take a scale. Its biases take a shift too, unless it pads.
bool fold_forwards(Draft& draft, const Tensor& tensor, const Placed& x) {
  const auto is_passed = [](Ref t) {
    return t->kind == Kind::Same || t->kind == Kind::Reshape || t->kind == Kind::Transpose ||
           is_affine(*t);
  };
  Ref next = &tensor;
  for (int hops = 0; is_passed(next); ++hops) {
    if (!next->is_private() || hops == kMaxRank) {
      return false;
    }
    next = next->readers.front();
  }
  const bool shifts = tensor.function != "mul" && tensor.function != "div";
  const bool pads = next->window.pad_before != Pair{0, 0} || next->window.pad_after != Pair{0, 0};
  const Wish& wish = draft.wish(tensor);
  if ((next->kind != Kind::Conv && next->kind != Kind::Dense) || (shifts && pads) || !wish ||
      !is_per_channel(tensor, *wish, next->operands.front()->dims[1])) {
    return false;
  }
  draft.defer(tensor, *next, x);
  return true;
}

bool fold_affine(Draft& draft, const Tensor& tensor) {
  const Placed x = draft.placed(tensor.activations().front());
  if (fold_backwards(draft, tensor, x)) {
    return true;
  }
  if (only_requantises(tensor)) {
    draft.alias(tensor, "folded", x);
    return true;
  }
  return fold_forwards(draft, tensor, x);
}

/// That of a whole operand, and preferably one that is also wished for.
Layout pointwise_layout(const Draft& draft, const Tensor& tensor) {
  Wish found;
  for (const Ref x : tensor.activations()) {
    const Layout& layout = draft.placed(x).layout;
    if (x->elements() == tensor.elements() && (!found || layout == draft.wish(tensor))) {
      found = layout;
    }
  }
  return found.value_or(draft.wish(tensor).value_or(Layout::plain(tensor.dims)));
}

/// An operand that broadcasts needs its axes in the order of the result's.
Placed pointwise_operand(Draft& draft, const Tensor& tensor, Ref x, const Layout& layout) {
  if (x->elements() == tensor.elements()) {
    return draft.arranged(x, layout, tensor);
  }
  const std::optional<Axes> order = layout.order(tensor.dims);
  return order ? draft.arranged(x, Layout(with_rank(x->dims, tensor.rank()), *order), tensor)
               : draft.placed(x);
}

}  // namespace

void place_pointwise(Draft& draft, const Tensor& tensor) {
  if (is_affine(tensor) && fold_affine(draft, tensor)) {
    return;
  }
  const Layout layout = pointwise_layout(draft, tensor);
  Layer layer{.op = Op::Elementwise, .function = tensor.function};
  std::vector<Placed> inputs;
  std::vector<Shape> whole;
  for (const Ref x : tensor.activations()) {
    inputs.push_back(pointwise_operand(draft, tensor, x, layout));
    if (x->elements() == tensor.elements()) {
      whole.push_back(draft.layer(inputs.back()).shape);
    }
  }
  const bool broadcasts = whole.size() < inputs.size() || !varying_axes(tensor).empty();
  layer.shape = broadcasts ? draft.shape(tensor.dims, layout) : whole.front();
  if (!varying_axes(tensor).empty()) {
    layer.constants = tensor.constant_elements();
    layer.function = is_affine(tensor) ? "affine" : tensor.function;
  } else if (!broadcasts && inputs.size() == 1) {
    layer.op = Op::Activate;
  } else if (!broadcasts && tensor.function == "add") {
    layer = {.op = Op::Add, .shape = layer.shape, .views = {layer.shape, layer.shape}};
  }
  draft.add(tensor, layer, inputs, layout);
}

void place_rectifier(Draft& draft, const Tensor& tensor) {
  const Placed x = draft.placed(tensor.operands.front());
  Layer& producer = draft.layer(x);
  if (x.is_private && producer.activation == Activation::None && producer.op != Op::Input &&
      producer.op != Op::Host) {
    producer.activation = tensor.activation;
    producer.leaky_slope = tensor.slope;
    draft.alias(tensor, "fused", x);
    return;
  }
  draft.add(tensor,
            {.op = Op::Activate,
             .shape = producer.shape,
             .activation = tensor.activation,
             .leaky_slope = tensor.slope},
            {x}, x.layout);
}

}  // namespace chiplane::onnx_import
