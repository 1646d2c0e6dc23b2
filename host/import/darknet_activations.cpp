#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "import/darknet_layers.hpp"

namespace chiplane::darknet {
namespace {

/// An activation that the output stage applies, or else the `function` of a layer of its own.
struct Curve {
  std::string_view name;
  std::string_view function;
  Activation fused = Activation::None;
  double slope = 0.1;
  Op op = Op::Activate;
};

constexpr std::array kCurves = {
    Curve{"linear"},
    Curve{.name = "relu", .fused = Activation::Relu},
    Curve{.name = "relu6", .fused = Activation::Relu6},
    Curve{.name = "leaky", .fused = Activation::Leaky},
    Curve{.name = "revleaky", .fused = Activation::Leaky},
    Curve{.name = "relie", .fused = Activation::Leaky, .slope = 0.01},
    Curve{.name = "ramp", .fused = Activation::Leaky, .slope = 0.1 / 1.1},
    Curve{"logistic", "sigmoid"},
    Curve{"swish", "swish"},
    Curve{"silu", "swish"},
    Curve{"mish", "mish"},
    Curve{"hard_mish", "hard_mish"},
    Curve{"gelu", "gelu"},
    Curve{"elu", "elu"},
    Curve{"selu", "selu"},
    Curve{"tanh", "tanh"},
    Curve{"hardtan", "hardtan"},
    Curve{"lhtan", "lhtan"},
    Curve{"loggy", "loggy"},
    Curve{"plse", "plse"},
    Curve{"stair", "stair"},
    Curve{.name = "normalize_channels", .function = "l1", .op = Op::Norm},
    Curve{.name = "normalize_channels_softmax", .op = Op::Softmax},
    Curve{.name = "normalize_channels_softmax_maxval", .op = Op::Softmax}};

const Curve& read_curve(Section& section, std::string_view fallback) {
  config::Words names;
  for (const Curve& curve : kCurves) {
    names.push_back(curve.name);
  }
  if (const auto field = section.find("activation")) {
    return kCurves.at(field->choice(names));
  }
  if (fallback != "linear") {
    section.remark(fmt::format("Without an activation, it is {}, as in Darknet", fallback));
  }
  return *std::ranges::find(kCurves, fallback, &Curve::name);
}

/// Whether the curve needs no layer of its own after this one.
bool fuse(Network& network, LayerId id, const Curve& curve) {
  return curve.op == Op::Activate && curve.function.empty() &&
         (curve.fused == Activation::None || network.builder().fuse(id, curve.fused, curve.slope));
}

Layer layer_of(const Curve& curve, std::string_view name) {
  return {.name = std::string(name),
          .op = curve.op,
          .activation = curve.fused,
          .leaky_slope = curve.slope,
          .function = std::string(curve.function)};
}

Tensor append_norm(Section& section, Network& network, std::string function) {
  return network.append(section, {.op = Op::Norm, .function = std::move(function)},
                        {network.previous()});
}

}  // namespace

Tensor activated(Section& section, Network& network, const Tensor& output,
                 std::string_view fallback) {
  const Curve& curve = read_curve(section, fallback);
  return fuse(network, output.id, curve)
             ? output
             : network.append(section, layer_of(curve, curve.name), {output});
}

Tensor activation(Section& section, Network& network) {
  const Curve& curve = read_curve(section, "linear");
  if ((network.owns_previous() || curve.name == "linear") &&
      fuse(network, network.previous().id, curve)) {
    return network.absorb(section, "fused");
  }
  return network.append(section, layer_of(curve, ""), {network.previous()});
}

Tensor logistic(Section& section, Network& network) {
  return network.append(section, {.op = Op::Activate, .function = "sigmoid"}, {network.previous()});
}

Tensor batchnorm(Section& section, Network& network) {
  const Tensor input = network.previous();
  const Layer& maker = network.builder().model().layers[input.id];
  const bool has_weights = network.builder().model().weights(input.id) > 0;
  if (network.owns_previous() && has_weights && maker.activation == Activation::None) {
    return network.absorb(section, "folded");
  }
  return network.append(section,
                        {.op = Op::Elementwise,
                         .shape = input.shape,
                         .function = "affine",
                         .constants = 2 * input.shape.channels},
                        {input});
}

/// It spans the whole tensor, or one of `groups` equal parts, unless it is `spatial`.
Tensor softmax(Section& section, Network& network) {
  const Tensor input = network.previous();
  const Count groups = section.count("groups", 1, 1, kMaxDimension);
  if (input.shape.elements() % groups != 0) {
    section.refuse(
        fmt::format("groups is {}; it must divide the {} values", groups, input.shape.elements()));
  }
  if (section.find("tree")) {
    section.remark("A softmax's tree is not read, and it is timed as one flat softmax");
  }
  section.list_keys(kTrainingSettings, {"temperature", "noloss"});
  const Shape view =
      section.flag("spatial") ? input.shape : Shape{groups, 1, input.shape.elements() / groups};
  return {network.append(section, {.op = Op::Softmax}, {{input.id, view}}).id, input.shape};
}

Tensor normalization(Section& section, Network& network) {
  section.list_keys("The settings of a local response normalisation do not change its timing",
                    {"size", "alpha", "beta", "kappa"});
  return append_norm(section, network, "lrn");
}

Tensor l2norm(Section& section, Network& network) { return append_norm(section, network, "l2"); }

}  // namespace chiplane::darknet
