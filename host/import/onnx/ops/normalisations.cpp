#include "import/onnx/ops/window.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

/// Input `n`, made to broadcast along the channels of `x`.
Ref per_channel(const Call& call, std::size_t n, Ref x) {
  const Ref values = call.input(n);
  const std::size_t rank = x->rank() - 1;
  return call.flow.reshape(values,
                           joined(values->dims, Dims(rank - std::min(rank, values->rank()), 1)));
}

Ref batch_norm(Call& call) {
  if (call.flag("training_mode")) {
    call.flow.assume(
        "Batch normalisation runs as in inference, although the file is for training.");
  }
  Ref x = call.input(0, 2);
  // tf2onnx spells a layer normalisation so, with statistics that it computes.
  if (!call.input(3)->is_constant() || !call.input(4)->is_constant()) {
    x = call.flow.pointwise("sub", {x, per_channel(call, 3, x)});
    x = call.flow.pointwise("mul", {x, call.flow.pointwise("rsqrt", {per_channel(call, 4, x)})});
  }
  return call.flow.pointwise("affine", {x, per_channel(call, 1, x), per_channel(call, 2, x)});
}

Ref image_scaler(Call& call) {
  const Ref x = call.input(0, 4, 4);
  return call.flow.pointwise("affine", {x, call.flow.opaque({x->dims[1], 1, 1})});
}

Handler image_norm(const char* function) {
  return [=](Call& call) {
    const Ref x = call.input(0, 2);
    return call.flow.norm(function, x, {}, {per_channel(call, 1, x), per_channel(call, 2, x)});
  };
}

/// ONNX Runtime's, in which an `activation` of 1 is a swish.
Ref group_norm(Call& call) {
  const Ref y = in_either_order(image_norm("group"), true)(call);
  return call.flag("activation") ? apply("Swish", call, {y}) : y;
}

Handler row_norm(const char* function) {
  return [=](Call& call) {
    const Ref x = call.input(0);
    return call.flow.norm(function, x, axis_range(call.axis(x, -1), x->rank()),
                          {call.optional_input(1), call.optional_input(2)});
  };
}

/// Its inputs are two to add, then `parameters` of the norm, then a bias to add first.
Handler skip_norm(const char* function, std::size_t parameters) {
  return [=](Call& call) {
    const Ref sum =
        call.flow.plus(plus_optional(call, call.input(0, 1), 2 + parameters), call.input(1));
    call.set_output(3, sum);
    return call.flow.norm(function, sum, {sum->rank() - 1},
                          {call.input(2), parameters > 1 ? call.optional_input(3) : nullptr});
  };
}

Ref embed_layer_norm(Call& call) {
  const auto rows = [&](std::size_t table, Ref indices) {
    return apply("Gather", call, {call.input(table, 2, 2), indices});
  };
  const Ref words = call.input(0, 2, 2);
  const Ref positions = call.optional_input(8);
  Ref sum = rows(2, words);
  sum = call.flow.plus(
      sum, rows(3, positions != nullptr ? positions : call.flow.opaque({words->dims[1]})));
  if (call.optional_input(1) != nullptr) {
    sum = call.flow.plus(sum, rows(4, call.input(1)));
  }
  const Ref mask =
      call.optional_input(7) != nullptr ? call.input(7, 2, 2) : call.flow.opaque(words->dims);
  call.set_output(1, call.flow.reshape(call.flow.reduce("sum", mask, {1}), {words->dims[0]}));
  call.set_output(2, sum);
  return call.flow.norm("layer", sum, {2}, {call.input(5), call.optional_input(6)});
}

/// Scales and zero points follow its mask.
Ref quantised_embed_layer_norm(Call& call) {
  call.inputs.resize(8);
  return embed_layer_norm(call);
}

Ref local_response_norm(Call& call) { return call.flow.norm("lrn", call.input(0, 2), {1}, {}); }

Ref lp_norm(Call& call) {
  const Ref x = call.input(0);
  return call.flow.norm(call.integer("p", 2) == 2 ? "l2" : "l1", x, {call.axis(x, -1)}, {});
}

Ref mean_variance_norm(Call& call) { return call.flow.norm("instance", call.input(0), {}, {}); }

}  // namespace

Operators normalisation_operators() {
  return {
      {"BatchNormalization", batch_norm, {1, 2, 3, 4}},
      {"ImageScaler", image_scaler},
      {"InstanceNormalization", image_norm("instance"), {1, 2}},
      {"GroupNormalization", image_norm("group"), {1, 2}},
      {"GroupNorm", group_norm, {1, 2}},
      {"LayerNormalization", row_norm("layer"), {1, 2}},
      {"RMSNormalization", row_norm("rms"), {1}},
      {"SimplifiedLayerNormalization", row_norm("rms"), {1}},
      {"SkipLayerNormalization", skip_norm("layer", 2), {2, 3, 4}},
      {"SkipSimplifiedLayerNormalization", skip_norm("rms", 1), {2, 3}},
      {"EmbedLayerNormalization", embed_layer_norm, {2, 3, 4, 5, 6}},
      {"QEmbedLayerNormalization", quantised_embed_layer_norm, {2, 3, 4, 5, 6}},
      {"LRN", local_response_norm},
      {"LpNormalization", lp_norm},
      {"MeanVarianceNormalization", mean_variance_norm},
  };
}

}  // namespace chiplane::onnx_import
