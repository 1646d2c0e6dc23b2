#include "import/onnx/lower/placing.hpp"
#include "model/shape_rules.hpp"

namespace chiplane::onnx_import {
namespace {

/// A mean or a maximum over axes that lie side by side is a pool.
std::optional<Layer> as_pool(const Draft& draft, const Tensor& tensor, const Axes& order) {
  const Dims sizes = pick(tensor.operands.front()->dims, order);
  const Dims kept = pick(tensor.dims, order);
  const std::size_t first = std::ranges::mismatch(sizes, kept).in1 - sizes.begin();
  std::size_t last = sizes.size();
  while (last > first && sizes[last - 1] == kept[last - 1]) {
    --last;
  }
  Dims window = pick(sizes, axis_range(first, last));
  std::erase(window, 1);
  if (window.size() > 2) {
    window = {product(window, 0, window.size() - 1), window.back()};
  }
  const Count channels = product(sizes, last, sizes.size());
  if ((tensor.function != "mean" && tensor.function != "max") || window.empty() ||
      product(kept, first, last) > 1 || std::ranges::max(window) > kMaxWindow || channels == 1) {
    return std::nullopt;
  }
  window.resize(2, 1);
  const Count planes = draft.per_sample(product(sizes, 0, first));
  return Layer{.op = tensor.function == "mean" ? Op::AvgPool : Op::MaxPool,
               .shape = {1, 1, channels, planes},
               .window = {.kernel = {window[0], window[1]}},
               .views = {{window[0], window[1], channels, planes}}};
}

}  // namespace

/// Without axes, it gathers its statistics from the image in whatever order that is.
void place_norm(Draft& draft, const Tensor& tensor, Op op) {
  const Ref x = tensor.operands.front();
  const Placed input = draft.with_last(x, tensor.axes, tensor);
  const Shape view = tensor.axes.empty()
                         ? draft.layer(input).shape
                         : draft.as_rows(input, product(pick(x->dims, tensor.axes)));
  draft.add(tensor,
            {.op = op,
             .shape = view,
             .views = {view},
             .function = tensor.function,
             .constants = tensor.constant_elements()},
            {input}, input.layout);
}

void place_reduce(Draft& draft, const Tensor& tensor) {
  const Ref x = tensor.operands.front();
  if (x->dims == tensor.dims && (tensor.function == "mean" || tensor.function == "max")) {
    draft.alias(tensor, "dropped", draft.placed(x));
    return;
  }
  const Axes order =
      draft.placed(x).layout.nearest_order(x->dims).value_or(axis_range(0, x->rank()));
  const Placed input = draft.arranged(x, Layout(x->dims, order), tensor);
  const Layout layout(tensor.dims, order);
  if (const auto pool = as_pool(draft, tensor, order)) {
    draft.add(tensor, *pool, {input}, layout);
    return;
  }
  Layer layer{.op = Op::Reduce,
              .shape = draft.shape(tensor.dims, layout),
              .views = {draft.shape(x->dims, input.layout)},
              .function = tensor.function};
  if (!tensor.axes.empty() && input.layout.has_last(x->dims, tensor.axes)) {
    layer.views = {draft.as_rows(input, x->elements() / tensor.elements())};
    layer.shape = layer.views.front();
    layer.shape.channels = 1;
  }
  draft.add(tensor, layer, {input}, layout);
}

}  // namespace chiplane::onnx_import
