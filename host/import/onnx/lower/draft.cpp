#include "import/onnx/lower/draft.hpp"

#include <algorithm>

#include "import/onnx/refuse.hpp"
#include "model/shape_rules.hpp"

namespace chiplane::onnx_import {

Draft::Draft(const Dataflow& flow, Count samples)
    : samples_(samples), wishes_(layout_wishes(flow)), places_(flow.tensors().size()) {}

void Draft::add(const Tensor& tensor, Layer layer, const std::vector<Placed>& inputs,
                Layout layout) {
  for (const Placed& input : inputs) {
    layer.inputs.push_back(input.layer);
  }
  const LayerId id = append(std::move(layer), tensor.origin);
  entries_[id].notes = std::move(deferred_[&tensor]);
  std::ranges::copy(tensor.absorbed, std::back_inserter(entries_[id].notes));
  place(tensor, {id, std::move(layout), true});
}

void Draft::alias(const Tensor& tensor, std::string_view verb, Placed operand) {
  std::vector<Note>& notes = entries_[operand.layer].notes;
  std::ranges::copy(tensor.absorbed, std::back_inserter(notes));
  notes.push_back({verb, tensor.origin});
  place(tensor, std::move(operand));
}

void Draft::defer(const Tensor& tensor, const Tensor& reader, Placed operand) {
  deferred_[&reader].push_back({"folded", tensor.origin});
  operand.is_private = false;  // what follows must not pass it on the way back
  place(tensor, std::move(operand));
}

Placed Draft::arranged(Ref operand, const Layout& layout, const Tensor& reader) {
  std::vector<Placed>& copies = places_[operand->id];
  if (const auto copy = std::ranges::find(copies, layout, &Placed::layout); copy != copies.end()) {
    return *copy;
  }
  const Placed from = copies.front();
  const Count run = from.layout.common_run(layout);
  Layer copy{.op = Op::Rearrange,
             .inputs = {from.layer},
             .shape = shape(operand->dims, layout),
             .views = {run > 1 ? as_rows(from, run) : shape(operand->dims, from.layout)},
             .function = run > 1 ? "permute" : "transpose"};
  copy.name = fmt::format("{}.{}", reader.origin->name, copy.function);
  return copies.emplace_back(Placed{append(std::move(copy), reader.origin), layout});
}

Placed Draft::with_last(Ref operand, const Axes& axes, const Tensor& reader) {
  for (const Placed& copy : places_[operand->id]) {
    if (copy.layout.has_last(operand->dims, axes)) {
      return copy;
    }
  }
  return arranged(operand, Layout::with_last(operand->dims, axes), reader);
}

Count Draft::per_sample(Count size) const {
  if (size % samples_ != 0) {
    throw MixedSamples();
  }
  return size / samples_;
}

Shape Draft::shape(const Dims& dims, const Layout& layout) const {
  const std::optional<Axes> order = layout.order(dims);
  Dims sizes = order ? pick(dims, *order) : layout.run_sizes();
  std::erase(sizes, 1);
  if (samples_ > 1) {
    sizes.resize(std::max<std::size_t>(sizes.size(), 1), 1);
    sizes.front() = per_sample(sizes.front());
    std::erase(sizes, 1);
  }
  if (sizes.size() == 2) {
    return {sizes[0], 1, sizes[1]};
  }
  sizes = with_rank(sizes, 3);
  const std::size_t planes = sizes.size() - 3;
  return {sizes[planes], sizes[planes + 1], sizes[planes + 2], product(sizes, 0, planes)};
}

Shape Draft::as_rows(const Placed& tensor, Count channels) const {
  const Shape& own = entries_[tensor.layer].layer.shape;
  if (own.elements() % channels != 0) {
    throw MixedSamples();
  }
  if (own.channels == channels) {
    return own;
  }
  Shape rows{own.elements() / channels, 1, channels};
  // Positions that are too many for one axis are shared with another.
  for (Count factor = 2; rows.height > kMaxDimension && factor <= kMaxWindow; ++factor) {
    for (; rows.height > kMaxDimension && rows.height % factor == 0; rows.height /= factor) {
      rows.width *= factor;
    }
  }
  return rows;
}

LayerId Draft::append(Layer layer, const Origin* origin) {
  if (std::ssize(entries_) > kMaxLayers) {
    refuse("a workload has at most {} layers", kMaxLayers);
  }
  entries_.push_back({std::move(layer), origin});
  return entries_.size() - 1;
}

void Draft::place(const Tensor& tensor, Placed where) {
  where.is_private = where.is_private && tensor.is_private();
  layer(where).is_output = layer(where).is_output || tensor.is_output;
  places_[tensor.id] = {std::move(where)};
}

}  // namespace chiplane::onnx_import
