#include "import/onnx/ops/window.hpp"

#include "import/onnx/refuse.hpp"
#include "model/shape_rules.hpp"

namespace chiplane::onnx_import {
namespace {

Dims checked_list(std::string_view name, Dims list, std::size_t size, Count least) {
  if (list.empty()) {
    list.assign(size, least);
  }
  if (list.size() != size ||
      std::ranges::any_of(list, [&](Count n) { return n < least || n > kMaxWindow; })) {
    refuse("its {} are {}; expected {} numbers from {} to {}", name, shown(list), size, least,
           kMaxWindow);
  }
  return list;
}

/// A last window that would start in the padding after the input is dropped.
void round_outputs_up(Sweep& sweep) {
  const Count steps =
      ceil_div(sweep.before + sweep.size + sweep.after - sweep.span(), sweep.stride);
  if (steps >= 0 && steps * sweep.stride < sweep.before + sweep.size) {
    sweep.after = steps * sweep.stride + sweep.span() - sweep.before - sweep.size;
  }
}

Axes channels_last_order(std::size_t rank) {
  Axes order = other_axes({1}, rank);
  order.push_back(1);
  return order;
}

}  // namespace

Sweeps read_sweeps(const Call& call, Ref x, const Dims& kernel) {
  const std::size_t count = x->rank() - 2;
  const auto list = [&](std::string_view name, std::size_t size, Count least) {
    return checked_list(name, call.integers(name).value_or(Dims()), size, least);
  };
  if (kernel.empty()) {
    refuse("its attribute 'kernel_shape' is missing");
  }
  checked_list("kernel's sizes", kernel, count, 1);
  const Dims strides = list("strides", count, 1);
  const Dims dilations = list("dilations", count, 1);
  const std::string_view mode = call.text("auto_pad");
  const bool is_explicit = mode.empty() || mode == "NOTSET";
  if (!is_explicit && mode != "SAME_UPPER" && mode != "SAME_LOWER" && mode != "VALID") {
    refuse("its auto_pad is {}; expected NOTSET, SAME_UPPER, SAME_LOWER or VALID", quote(mode));
  }
  const Dims pads = is_explicit ? list("pads", 2 * count, 0) : Dims(2 * count);
  Sweeps sweeps;
  for (std::size_t i = 0; i < count; ++i) {
    sweeps.push_back(
        {x->dims[i + 2], kernel[i], strides[i], dilations[i], pads[i], pads[i + count]});
  }
  return sweeps;
}

Sweeps read_padded_sweeps(const Call& call, Ref x, const Dims& kernel) {
  const std::string_view mode = call.text("auto_pad");
  Sweeps sweeps = read_sweeps(call, x, kernel);
  for (Sweep& sweep : sweeps) {
    if (mode == "SAME_UPPER" || mode == "SAME_LOWER") {
      const Count covered = (ceil_div(sweep.size, sweep.stride) - 1) * sweep.stride + sweep.span();
      share_padding(call, sweep, std::max<Count>(covered - sweep.size, 0));
    }
    if (call.flag("ceil_mode") && !mode.starts_with("SAME")) {
      round_outputs_up(sweep);
    }
    if (sweep.span() > sweep.before + sweep.size + sweep.after) {
      refuse("its kernel spans {} positions, which is more than {} has with padding", sweep.span(),
             shown(x->dims));
    }
  }
  return sweeps;
}

void share_padding(const Call& call, Sweep& sweep, Count total) {
  sweep.before = call.text("auto_pad") == "SAME_UPPER" ? total / 2 : total - total / 2;
  sweep.after = total - sweep.before;
}

Ref add_windowed(Dataflow& flow, Tensor tensor, const Sweeps& sweeps) {
  const Dims dims = tensor.dims;
  const Sweep y = sweeps.front();
  const Sweep x = sweeps.size() > 1 ? sweeps.back() : Sweep{1, 1, 1, 1, 0, 0};
  tensor.window = {{y.kernel, x.kernel},
                   {y.stride, x.stride},
                   {y.dilation, x.dilation},
                   {y.before, x.before},
                   {y.after, x.after}};
  if (sweeps.size() == 1) {
    Ref& input = tensor.operands.front();
    input = flow.reshape(input, joined(input->dims, {1}));
    tensor.dims.push_back(1);
  }
  return flow.reshape(flow.add(std::move(tensor)), dims);
}

Handler in_either_order(const Handler& handler, bool is_last_by_default) {
  return [=](Call& call) {
    if (!call.flag("channels_last", is_last_by_default)) {
      return handler(call);
    }
    call.inputs.front() = channels_to_front(call.flow, call.input(0, 2));
    return channels_to_back(call.flow, handler(call));
  };
}

Ref channels_to_front(Dataflow& flow, Ref x) {
  return flow.transpose(x, inverse(channels_last_order(x->rank())));
}

Ref channels_to_back(Dataflow& flow, Ref x) {
  return flow.transpose(x, channels_last_order(x->rank()));
}

}  // namespace chiplane::onnx_import
