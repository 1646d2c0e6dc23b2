#include <cmath>

#include "import/onnx/flow/curves.hpp"
#include "import/onnx/ops/operators.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

Ref scalar_constant(Dataflow& flow, double value) { return flow.constant({}, {value}, false); }

/// Other tools put these in domains of their own. A second input is a bias.
Operator activation(std::string_view name, const char* function, double (*curve)(double)) {
  const auto handler = [=](Call& call) {
    return call.flow.pointwise(function, {plus_optional(call, call.input(0), 1)},
                               [=](Elements x) { return curve(x.a); });
  };
  return {.name = name, .handler = handler, .parameters = {1}, .is_any_domain = true};
}

/// A curve whose values nothing here needs, so that its attributes do not matter.
Operator tabulated(std::string_view name, const char* function) {
  return {name, [=](Call& call) { return call.flow.pointwise(function, {call.input(0)}); }};
}

Ref leak(Dataflow& flow, Ref x, Ref slope) {
  return flow.pointwise("prelu", {x, slope}, [](Elements e) { return e.a < 0 ? e.a * e.b : e.a; });
}

Ref clip_between(Dataflow& flow, Ref x, Ref low, Ref high) {
  return flow.pointwise("clip", {x, low, high},
                        [](Elements e) { return std::min(std::max(e.a, e.b), e.c); });
}

Ref leaky_relu(Call& call) {
  return leak(call.flow, call.input(0), scalar_constant(call.flow, call.number("alpha", 0.01)));
}

Ref prelu(Call& call) {
  const Ref x = call.input(0);
  Ref slope = call.input(1);
  if (call.opset < 7 && slope->rank() == 1 && x->rank() > 2) {
    slope = call.flow.reshape(slope, joined(slope->dims, Dims(x->rank() - 2, 1)));
  }
  return leak(call.flow, x, slope);
}

Ref clip(Call& call) {
  const auto bound = [&](std::size_t n, std::string_view name, double otherwise) {
    const Ref given = call.optional_input(n);
    return given != nullptr ? given : scalar_constant(call.flow, call.number(name, otherwise));
  };
  return clip_between(call.flow, call.input(0), bound(1, "min", -HUGE_VAL),
                      bound(2, "max", HUGE_VAL));
}

Ref hard_sigmoid(Call& call) {
  const double alpha = call.number("alpha", 0.2);
  const double beta = call.number("beta", 0.5);
  return call.flow.pointwise("hardsigmoid", {call.input(0)},
                             [=](Elements x) { return std::clamp(alpha * x.a + beta, 0.0, 1.0); });
}

Ref quick_gelu(Call& call) {
  const double alpha = call.number("alpha", 1.702);
  return call.flow.pointwise("swish", {call.input(0)},
                             [=](Elements x) { return x.a * curves::sigmoid(alpha * x.a); });
}

Ref bias_split_gelu(Call& call) {
  const Ref x = plus_optional(call, call.input(0, 3, 3), 1);
  const Count half = x->dims[2] / 2;
  const Ref gate = apply("Gelu", call, {call.flow.slice(x, 2, half, half)});
  return call.flow.times(call.flow.slice(x, 2, 0, half), gate);
}

/// Before opset 13 it is over the axis and all that follow.
Ref softmax(Call& call) {
  const Ref x = call.input(0);
  const bool is_old = call.integer("opset", call.opset) < 13;
  const std::size_t axis = call.axis(x, is_old && x->rank() > 1 ? 1 : -1);
  return call.flow.softmax(x, axis_range(axis, is_old ? x->rank() : axis + 1));
}

}  // namespace

Ref with_fused_activation(const Call& call, Ref x) {
  const std::string_view name = call.text("activation");
  Numbers settings = call.numbers("activation_params")
                         .value_or(Numbers{call.number("activation_alpha", NAN),
                                           call.number("activation_beta", NAN)});
  settings.resize(2, NAN);
  const auto setting = [&](std::size_t n) { return scalar_constant(call.flow, settings[n]); };
  if (name == "LeakyRelu") {
    return leak(call.flow, x, setting(0));
  }
  if (name == "Clip") {
    return clip_between(call.flow, x, setting(0), setting(1));
  }
  static const Operators activations = activation_operators();
  if (!name.empty() && std::ranges::find(activations, name, &Operator::name) == activations.end()) {
    call.cannot_place("the activation " + quote(name));
  }
  return name.empty() ? x : apply(name, call, {x});
}

Operators activation_operators() {
  return {
      activation("Relu", "relu", curves::relu),
      activation("Relu6", "relu6", curves::relu6),
      activation("Sigmoid", "sigmoid", curves::sigmoid),
      activation("Tanh", "tanh", [](double x) { return std::tanh(x); }),
      activation("Softplus", "softplus", curves::softplus),
      activation("HardSwish", "hardswish", curves::hardswish),
      activation("Mish", "mish", curves::mish),
      activation("Swish", "swish", curves::swish),
      activation("Silu", "swish", curves::swish),
      activation("SiLU", "swish", curves::swish),
      activation("Gelu", "gelu", curves::gelu),
      activation("BiasGelu", "gelu", curves::gelu),
      activation("FastGelu", "gelu", curves::gelu),
      tabulated("Celu", "celu"),
      tabulated("Elu", "elu"),
      tabulated("Selu", "selu"),
      tabulated("Shrink", "shrink"),
      tabulated("Softsign", "softsign"),
      tabulated("ThresholdedRelu", "thresholded_relu"),
      {"LeakyRelu", leaky_relu},
      {"PRelu", prelu, {1}},
      {"Clip", clip},
      {"HardSigmoid", hard_sigmoid},
      {"QuickGelu", quick_gelu},
      {"BiasSplitGelu", bias_split_gelu, {1}},
      {"Softmax", softmax},
      {"LogSoftmax", softmax},
  };
}

}  // namespace chiplane::onnx_import
