#pragma once

#include "import/onnx/ops/operators.hpp"

namespace chiplane::onnx_import {

/// A window along one spatial axis.
struct Sweep {
  Count size;  // of the input
  Count kernel;
  Count stride;
  Count dilation;
  Count before;
  Count after;

  Count span() const { return (kernel - 1) * dilation + 1; }
  Count outputs() const { return (before + size + after - span()) / stride + 1; }
};
using Sweeps = std::vector<Sweep>;

/// The node's strides, dilations and explicit pads over `x`, which is [N, C, ...].
/// With an `auto_pad`, the pads are 0.
Sweeps read_sweeps(const Call& call, Ref x, const Dims& kernel);
/// The same with `auto_pad` and `ceil_mode` turned into pads, and at least one output each.
Sweeps read_padded_sweeps(const Call& call, Ref x, const Dims& kernel);
/// Shares `total` between the two ends as the node's `auto_pad` says.
void share_padding(const Call& call, Sweep& sweep, Count total);

/// Adds a tensor of a kind that has a window, over one or two axes of its first operand. `dims`
/// are those of the result, which has the same rank.
Ref add_windowed(Dataflow& flow, Tensor tensor, const Sweeps& sweeps);

/// A handler of [N, C, ...] made to take [N, ..., C] when `channels_last` says so.
Handler in_either_order(const Handler& handler, bool is_last_by_default = false);
Ref channels_to_front(Dataflow& flow, Ref x);
Ref channels_to_back(Dataflow& flow, Ref x);

}  // namespace chiplane::onnx_import
