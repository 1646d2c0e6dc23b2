#include <cstdlib>

#include <fmt/core.h>

#include "import/darknet_layers.hpp"

namespace chiplane::darknet {
namespace {

void check_joinable(const Section& section, const std::vector<Tensor>& sources) {
  const Shape& first = sources.front().shape;
  for (const Tensor& source : sources) {
    const Shape& other = source.shape;
    if (other.height != first.height) {
      section.refuse(
          fmt::format("the route would join {} rows with {}", first.height, other.height));
    }
    if (other.width != first.width) {
      section.refuse(
          fmt::format("the route would join {} columns with {}", first.width, other.width));
    }
  }
}

/// Replaces each source by its `group_id`th share of channels.
void take_groups(Section& section, Network& network, std::vector<Tensor>& sources) {
  const Count groups = section.count("groups", 1, 1, kMaxDimension);
  const Count group = section.count("group_id", 0, 0, groups - 1);
  for (std::size_t n = 0; groups > 1 && n < sources.size(); ++n) {
    const Count channels = sources[n].shape.channels;
    if (channels % groups != 0) {
      section.refuse(fmt::format("groups is {}; it must divide the {} channels", groups, channels));
    }
    sources[n] = network.append(section,
                                {.name = sources.size() == 1 ? "" : fmt::format("slice{}", n),
                                 .op = Op::Slice,
                                 .shape = {.channels = channels / groups},
                                 .first_channel = channels / groups * group},
                                {sources[n]});
  }
}

Tensor read_only_source(Section& section, const Network& network) {
  const config::Field from = section.at("from");
  const std::vector<Tensor> sources = network.referred_to(from);
  if (sources.size() != 1) {
    from.expected("the number of one layer");
  }
  return sources.front();
}

/// `from` times the previous output, which must have the shape `factors`.
Tensor multiply(Section& section, Network& network, const Tensor& from, const Shape& factors) {
  if (network.previous().shape != factors) {
    section.refuse(fmt::format("cannot scale {} by {}; expected {}", to_string(from.shape),
                               to_string(network.previous().shape), to_string(factors)));
  }
  const Tensor product =
      network.append(section, {.op = Op::Elementwise, .shape = from.shape, .function = "mul"},
                     {from, network.previous()});
  return activated(section, network, product, "linear");
}

}  // namespace

Tensor route(Section& section, Network& network) {
  std::vector<Tensor> sources = network.referred_to(section.at("layers"));
  check_joinable(section, sources);
  take_groups(section, network, sources);
  if (sources.size() > 1) {
    return network.append(section, {.op = Op::Concat}, sources);
  }
  if (sources.front().is_shared) {
    network.builder().absorb(sources.front().id,
                             fmt::format("stands for [route] {}", network.index()));
  }
  return sources.front();
}

Tensor shortcut(Section& section, Network& network) {
  const std::vector<Tensor> sources = network.referred_to(section.at("from"));
  const auto weights = section.find("weights_type");
  const bool is_per_channel =
      weights && weights->choice({"per_channel", "none", "per_feature", "per_layer"}) == 0;
  section.list_keys(
      "The factors of a shortcut's terms are folded into their scales",
      {"alpha", "beta", "weights_type", "weights_normalization", "weights_normalizion"});
  Tensor sum = network.previous();
  for (std::size_t n = 0; n < sources.size(); ++n) {
    Layer add{.name = n + 1 == sources.size() ? "" : fmt::format("partial{}", n + 1),
              .op = Op::Add};
    if (sources[n].shape != sum.shape) {
      section.remark(
          "A shortcut between unequal shapes keeps that of the layer before it, as in Darknet");
    }
    if (sources[n].shape != sum.shape || is_per_channel) {
      add.op = Op::Elementwise;
      add.function = "add";
      add.shape = sum.shape;
      add.constants = is_per_channel ? (n == 0 ? 2 : 1) * sum.shape.channels : 0;
    }
    sum = network.append(section, add, {sum, sources[n]});
  }
  return activated(section, network, sum, "linear");
}

Tensor scale_channels(Section& section, Network& network) {
  const Tensor from = read_only_source(section, network);
  return multiply(section, network, from,
                  section.flag("scale_wh") ? Shape{from.shape.height, from.shape.width, 1}
                                           : Shape{1, 1, from.shape.channels});
}

Tensor sam(Section& section, Network& network) {
  const Tensor from = read_only_source(section, network);
  return multiply(section, network, from, from.shape);
}

/// A negative stride sums each block of positions instead.
Tensor upsample(Section& section, Network& network) {
  const Count stride = section.count("stride", 2, -kMaxScale, kMaxScale);
  if (stride == 0) {
    section.at("stride").expected(fmt::format("1 to {0}, or -1 to -{0} to shrink", kMaxScale));
  }
  const Pair block{std::abs(stride), std::abs(stride)};
  section.list_keys("An upsample's factor is folded into its output's scale", {"scale"});
  return network.append(section,
                        stride < 0 ? Layer{.op = Op::AvgPool, .window = {block, block}}
                                   : Layer{.op = Op::Upsample, .scale = block},
                        {network.previous()});
}

Tensor reorg(Section& section, Network& network) {
  const Shape input = network.previous().shape;
  const Count stride = section.count("stride", 1, 1, kMaxScale);
  const Count extra = section.count("extra", 0, 0, kMaxDimension);
  Layer layer{
      .op = Op::Rearrange,
      .shape = {input.height / stride, input.width / stride, input.channels * stride * stride},
      .function = "space_to_depth"};
  if (section.flag("reverse")) {
    layer.shape = {input.height * stride, input.width * stride, input.channels / (stride * stride)};
    layer.function = "depth_to_space";
  }
  if (section.flag("flatten")) {
    layer.function = "transpose";
  }
  if (extra > 0) {
    layer.shape = {.channels = input.elements() + extra};
    layer.function = "pad";
  }
  return network.append(section, layer, {network.previous()});
}

Tensor crop(Section& section, Network& network) {
  const Shape input = network.previous().shape;
  const Shape shape{section.at("crop_height").integer(1, input.height),
                    section.at("crop_width").integer(1, input.width), input.channels};
  section.list_keys(kTrainingSettings,
                    {"flip", "angle", "saturation", "exposure", "shift", "noadjust"});
  if (shape == input) {
    return network.absorb(section, "dropped");
  }
  return network.append(section, {.op = Op::Rearrange, .shape = shape, .function = "crop"},
                        {network.previous()});
}

}  // namespace chiplane::darknet
