#include "import/onnx/flow/passes.hpp"
#include "model/shape_rules.hpp"

namespace chiplane::onnx_import {
namespace {

/// Whether `x` is known never to be negative, so that zeros around it change no maximum.
bool is_rectified(Ref x) {
  for (int hops = 0; hops < kMaxRank && (x->kind == Kind::Same || x->kind == Kind::Transpose);
       ++hops) {
    x = x->operands.front();
  }
  return x->kind == Kind::Rectifier && x->activation != Activation::Leaky;
}

bool pads_as(const Tensor& pad, const Tensor& reader) {
  constexpr double kLowest = -6e4;  // of a half-precision float
  if (reader.kind == Kind::MaxPool) {
    return pad.fill.value_or(0) < kLowest || (pad.fill == 0 && is_rectified(pad.operands.front()));
  }
  return pad.fill == 0;
}

/// The shape of an unpadded tensor and where it starts in the padded one.
struct Inset {
  Dims dims;
  Dims start;
};

/// Follows a view from a padded tensor. A reshape can only be that which makes a row an image.
std::optional<Inset> seen_through(const Tensor& view, Inset inset) {
  if (view.kind == Kind::Transpose) {
    return Inset{pick(inset.dims, view.axes), pick(inset.start, view.axes)};
  }
  if (view.kind == Kind::Reshape) {
    if (view.dims != joined(view.operands.front()->dims, {1})) {
      return std::nullopt;
    }
    return Inset{joined(inset.dims, {1}), joined(inset.start, {0})};
  }
  return inset;
}

std::optional<Window> widened_window(const Tensor& reader, const Inset& inset) {
  const Dims& padded = reader.operands.front()->dims;
  if (inset.dims[0] != padded[0] || inset.dims[1] != padded[1]) {
    return std::nullopt;
  }
  Window window = reader.window;
  for (const auto& [axis, along] : {std::pair{2, &Pair::y}, std::pair{3, &Pair::x}}) {
    window.pad_before.*along += inset.start[axis];
    window.pad_after.*along += padded[axis] - inset.dims[axis] - inset.start[axis];
    const Count most = reader.kind == Kind::Conv ? kMaxWindow : window.kernel.*along - 1;
    if (std::max(window.pad_before.*along, window.pad_after.*along) > most) {
      return std::nullopt;
    }
  }
  return window;
}

void try_to_fold(Dataflow& flow, const Tensor& pad) {
  std::vector<std::pair<Ref, Inset>> chain = {{&pad, {pad.operands.front()->dims, pad.offsets}}};
  while (chain.back().first->is_private()) {
    const Tensor& next = *chain.back().first->readers.front();
    if (next.kind == Kind::Same || next.kind == Kind::Transpose || next.kind == Kind::Reshape) {
      const auto inset = seen_through(next, chain.back().second);
      if (!inset) {
        return;
      }
      chain.emplace_back(&next, *inset);
      continue;
    }
    const bool slides =
        next.kind == Kind::Conv || next.kind == Kind::MaxPool || next.kind == Kind::AvgPool;
    const auto window =
        slides && pads_as(pad, next) ? widened_window(next, chain.back().second) : std::nullopt;
    if (window) {
      flow.edit(&next).window = *window;
      flow.edit(&next).absorbed.push_back({"folded", pad.origin});
      for (const auto& [tensor, inset] : chain) {
        flow.edit(tensor).dims = inset.dims;
      }
      flow.edit(pad.readers.front()).operands.front() = pad.operands.front();
    }
    return;
  }
}

}  // namespace

void fold_padding(Dataflow& flow) {
  for (const Tensor& tensor : flow.tensors()) {
    if (tensor.kind == Kind::Pad) {
      try_to_fold(flow, tensor);
    }
  }
  flow.link();
}

}  // namespace chiplane::onnx_import
