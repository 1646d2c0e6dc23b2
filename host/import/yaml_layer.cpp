#include "import/yaml_layer.hpp"

#include <array>

#include <fmt/core.h>

#include "config/number.hpp"
#include "model/shape_rules.hpp"

namespace chiplane {
namespace {

using config::Field;
using config::Words;

constexpr std::array kOps = {Op::Conv,    Op::Dense,    Op::Add,    Op::MaxPool,
                             Op::AvgPool, Op::Upsample, Op::Concat, Op::Flatten};

/// Beyond those of every op. A repetition reads the one before it, so it needs a single input.
Words keys_of(Op op) {
  switch (op) {
    case Op::Conv: return {"out", "kernel", "stride", "pad", "dilation", "groups", "repeat"};
    case Op::Dense: return {"out", "repeat"};
    case Op::MaxPool: return {"kernel", "stride", "pad", "dilation", "repeat"};
    case Op::AvgPool: return {"kernel", "stride", "pad", "repeat"};
    case Op::Upsample: return {"scale", "repeat"};
    default: return {};
  }
}

Pair read_pair(const Field& field, Count least, Count most) {
  const auto items = field.items();
  if (field.is_list() && items.size() != 2) {
    field.expected("a number, or [vertical, horizontal]");
  }
  return {items.front().integer(least, most), items.back().integer(least, most)};
}

Window with_padding(Window window, const Field& pad, const Shape& input) {
  if (pad.is("same")) {
    return with_same_padding(window, input);
  }
  const auto sides = pad.items();
  if (sides.size() == 4) {
    window.pad_before = {sides[0].integer(0, kMaxWindow), sides[1].integer(0, kMaxWindow)};
    window.pad_after = {sides[2].integer(0, kMaxWindow), sides[3].integer(0, kMaxWindow)};
  } else if (sides.size() == 2 || config::parse_number(pad.text())) {
    window.pad_before = window.pad_after = read_pair(pad, 0, kMaxWindow);
  } else {
    pad.expected("a number, same, [vertical, horizontal] or [top, left, bottom, right]");
  }
  return window;
}

Window read_window(const Field& entry, const Shape& input) {
  Window window{.kernel = read_pair(entry.at("kernel"), 1, kMaxWindow)};
  if (const auto stride = entry.find("stride")) {
    window.stride = read_pair(*stride, 1, kMaxWindow);
  }
  if (const auto dilation = entry.find("dilation")) {
    window.dilation = read_pair(*dilation, 1, kMaxWindow);
  }
  const auto pad = entry.find("pad");
  return pad ? with_padding(window, *pad, input) : window;
}

Window read_pool_window(const Field& entry, const Shape& input) {
  const Field kernel = entry.at("kernel");
  if (kernel.is_list() || config::parse_number(kernel.text())) {
    return read_window(entry, input);
  }
  if (!kernel.is("global")) {
    kernel.expected("a number, [vertical, horizontal] or global");
  }
  for (const std::string_view key : {"stride", "pad", "dilation"}) {
    if (const auto field = entry.find(key)) {
      field->refuse("does not go with kernel: global, whose one window is the whole input");
    }
  }
  return {.kernel = {input.height, input.width}};
}

void read_activation(const Field& entry, Layer& layer) {
  if (const auto activation = entry.find("activation")) {
    layer.activation =
        activation->is("leaky_relu")
            ? Activation::Leaky
            : static_cast<Activation>(activation->choice({"none", "relu", "relu6", "leaky"}));
  }
  if (const auto slope = entry.find("slope")) {
    if (layer.activation != Activation::Leaky) {
      slope->refuse("goes only with activation: leaky");
    }
    const auto value = config::parse_number(slope->text());
    if (!value || *value < 0 || *value >= 1) {
      slope->expected("a number from 0 up to but not 1");
    }
    layer.leaky_slope = *value;
  }
}

}  // namespace

Op read_op(const Field& entry) {
  Words names;
  for (const Op op : kOps) {
    names.push_back(name_of(op));
  }
  const auto field = entry.find("op");
  if (!field) {
    // A misspelt `op` or `block` is the likelier fault, so look for one first.
    entry.allow_keys({"name", "op", "block", "from", "out", "kernel", "stride", "pad", "dilation",
                      "groups", "scale", "activation", "slope", "with", "first", "repeat", "when"});
    entry.refuse(fmt::format("needs the key 'op' ({}) or 'block'", config::one_of(names)));
  }
  const Op op = kOps.at(field->choice(names));
  Words keys = keys_of(op);
  keys.insert(keys.end(), {"name", "op", "from", "activation", "slope", "when"});
  entry.allow_keys(keys);
  return op;
}

Layer read_layer(const Field& entry, const Shape& input) {
  Layer layer{.op = read_op(entry)};
  if (layer.op == Op::Conv || layer.op == Op::Dense) {
    layer.shape.channels = entry.at("out").integer(1, kMaxDimension);
  }
  if (layer.op == Op::Conv) {
    layer.window = read_window(entry, input);
  } else if (layer.op == Op::MaxPool || layer.op == Op::AvgPool) {
    layer.window = read_pool_window(entry, input);
  } else if (layer.op == Op::Upsample) {
    layer.scale = read_pair(entry.at("scale"), 1, kMaxScale);
  }
  if (const auto groups = entry.find("groups")) {
    layer.groups = groups->integer(1, kMaxDimension);
  }
  read_activation(entry, layer);
  return layer;
}

}  // namespace chiplane
