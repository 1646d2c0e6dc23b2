#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "import/darknet_layers.hpp"

namespace chiplane::darknet {
namespace {

Pair square(Count side) { return {side, side}; }

Count read_filters(Section& section) { return section.at("filters").integer(1, kMaxDimension); }

Count read_size(Section& section) {
  if (!section.find("size")) {
    section.remark("Without a size, a kernel is 1 x 1, as in Darknet");
  }
  return section.count("size", 1, 1, kMaxWindow);
}

Pair read_strides(Section& section) {
  const Count stride = section.count("stride", 1, 1, kMaxWindow);
  return {section.count("stride_y", stride, 1, kMaxWindow),
          section.count("stride_x", stride, 1, kMaxWindow)};
}

/// `pad` is a switch for half the kernel, and wins over the amount that `padding` gives.
Count read_padding(Section& section, Count size) {
  const Count padding = section.count("padding", 0, 0, kMaxWindow);
  return section.count("pad", 0, 0, kMaxWindow) != 0 ? size / 2 : padding;
}

/// Darknet dilates the padding too, and gives the output the size that it would have undilated.
Window read_conv_window(Section& section) {
  const Count size = read_size(section);
  const Count dilation = section.count("dilation", 1, 1, kMaxWindow);
  const Count padding = read_padding(section, size);
  const Count both_sides = 2 * padding + (size - 1) * (dilation - 1);
  const Count before = size == 1 ? padding : std::min(padding * dilation, both_sides);
  return {square(size), read_strides(section), square(size == 1 ? 1 : dilation), square(before),
          square(both_sides - before)};
}

/// `padding` is of both sides together, and the odd position goes last.
Window read_pool(Section& section) {
  const Count size =
      section.count("size", section.count("stride", 1, 1, kMaxWindow), 1, kMaxWindow);
  const Count padding = section.count("padding", size - 1, 0, kMaxWindow);
  return {.kernel = square(size),
          .stride = read_strides(section),
          .pad_before = square(padding / 2),
          .pad_after = square(padding - padding / 2)};
}

/// With `antialiasing`, a depthwise blur follows the layer and takes over its stride.
std::optional<Window> take_blur(Section& section, Window& window) {
  const Count kind = section.count("antialiasing", 0, 0, 2);
  if (kind == 0) {
    return std::nullopt;
  }
  section.remark("The fixed blur of antialiasing is counted as a depthwise convolution");
  const Pair pad = square(kind == 1 ? 1 : 0);
  return Window{square(kind == 1 ? 3 : 2), std::exchange(window.stride, {}), {}, pad, pad};
}

Tensor blurred(Section& section, Network& network, const Tensor& input,
               const std::optional<Window>& blur) {
  if (!blur) {
    return input;
  }
  return network.append(section,
                        {.name = "blur",
                         .op = Op::Conv,
                         .shape = input.shape,
                         .window = *blur,
                         .groups = input.shape.channels},
                        {input});
}

/// Appends a layer with weights, and what follows it within its section.
Tensor append_weighted(Section& section, Network& network, Layer layer, const Tensor& input) {
  const bool is_cross_batch = section.flag("cbn");
  if (section.flag("batch_normalize") || is_cross_batch) {
    layer.absorbed.emplace_back("folded batch normalisation");
  }
  return activated(section, network, network.append(section, std::move(layer), {input}),
                   "logistic");
}

void remark_on_weights(Section& section) {
  if (section.find("share_index")) {
    section.remark("Weights that share_index shares are stored and counted again");
  }
  for (const std::string_view key : {"binary", "xnor", "bin_output"}) {
    if (section.flag(key)) {
      section.remark("Binary convolutions run with 8-bit operands");
    }
  }
  section.list_keys("Keys that change only values, and no shape or count, are ignored",
                    {"flipped", "sway", "rotate", "stretch", "stretch_sway", "angle", "coordconv"});
  section.list_keys(kTrainingSettings, {"assisted_excitation", "dot", "grad_centr", "reverse"});
}

}  // namespace

Tensor convolutional(Section& section, Network& network) {
  Layer conv{.op = Op::Conv,
             .shape = {.channels = read_filters(section)},
             .window = read_conv_window(section),
             .groups = section.count("groups", 1, 1, kMaxDimension)};
  const auto blur = take_blur(section, conv.window);
  remark_on_weights(section);
  return blurred(section, network, append_weighted(section, network, conv, network.previous()),
                 blur);
}

Tensor deconvolutional(Section& section, Network& network) {
  const Count size = read_size(section);
  const Count stride = section.count("stride", 1, 1, kMaxWindow);
  const Count pad = read_padding(section, size);
  const Shape input = network.previous().shape;
  const auto spread = [&](Count positions) { return (positions - 1) * stride + size - 2 * pad; };
  return append_weighted(
      section, network,
      {.op = Op::Deconv,
       .shape = {spread(input.height), spread(input.width), read_filters(section)},
       .window = {square(size), square(stride), {}, square(pad), square(pad)}},
      network.previous());
}

/// Each position has weights of its own, so it is one group of a convolution over all the windows.
Tensor local(Section& section, Network& network) {
  const Count size = read_size(section);
  const Count stride = section.count("stride", 1, 1, kMaxWindow);
  const Count lost = section.count("pad", 0, 0, kMaxWindow) != 0 ? 1 : size;
  const Shape input = network.previous().shape;
  const Shape output{(input.height - lost) / stride + 1, (input.width - lost) / stride + 1,
                     read_filters(section)};
  if (lost > std::min(input.height, input.width) ||
      real(output.positions()) * real(size * size * input.channels) > real(kMaxDimension)) {
    section.refuse(fmt::format("its windows must fit in {}, and hold at most {} values in all",
                               to_string(input), kMaxDimension));
  }
  const Tensor windows =
      network.append(section,
                     {.name = "windows",
                      .op = Op::Rearrange,
                      .shape = {.channels = output.positions() * size * size * input.channels},
                      .function = "unfold"},
                     {network.previous()});
  const Layer conv{
      .op = Op::Conv, .shape = {.channels = output.elements()}, .groups = output.positions()};
  return {append_weighted(section, network, conv, windows).id, output};
}

Tensor connected(Section& section, Network& network) {
  const Tensor flat{network.previous().id, {.channels = network.previous().shape.elements()}};
  return append_weighted(
      section, network,
      {.op = Op::Dense, .shape = {.channels = section.at("output").integer(1, kMaxDimension)}},
      flat);
}

Tensor maxpool(Section& section, Network& network) {
  Layer pool{.op = Op::MaxPool, .window = read_pool(section)};
  const auto blur = take_blur(section, pool.window);
  const Count channels = section.count("out_channels", 1, 1, kMaxDimension);
  if (section.flag("maxpool_depth")) {
    const Shape input = network.previous().shape;
    pool = {.op = Op::Reduce, .shape = {input.height, input.width, channels}, .function = "max"};
  }
  section.list_keys(kTrainingSettings, {"maxpool_zero_nonmax"});
  return blurred(section, network, network.append(section, pool, {network.previous()}), blur);
}

Tensor local_avgpool(Section& section, Network& network) {
  return network.append(section, {.op = Op::AvgPool, .window = read_pool(section)},
                        {network.previous()});
}

Tensor avgpool(Section& section, Network& network) {
  const Shape input = network.previous().shape;
  return network.append(section, {.op = Op::AvgPool, .window = {{input.height, input.width}}},
                        {network.previous()});
}

}  // namespace chiplane::darknet
