#include "import/onnx/ops/operators.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

/// What each fused attention operator comes to. The tensors are [batch, heads, tokens, features].
struct Heads {
  Ref query;
  Ref key;
  Ref value;
  Refs masks;  // each broadcasts over the scores; null ones are skipped
};

Ref split_heads(Dataflow& flow, Ref x, Count heads) {
  if (x->rank() == 4) {
    return x;
  }
  if (heads < 1 || x->dims[2] % heads != 0) {
    refuse("cannot split {} into {} heads", shown(x->dims), heads);
  }
  return flow.transpose(flow.reshape(x, {x->dims[0], x->dims[1], heads, x->dims[2] / heads}),
                        {0, 2, 1, 3});
}

Ref merge_heads(Dataflow& flow, Ref x) {
  return flow.reshape(flow.transpose(x, {0, 2, 1, 3}),
                      {x->dims[0], x->dims[2], x->dims[1] * x->dims[3]});
}

Ref after_past(Dataflow& flow, Ref past, Ref x) {
  return past == nullptr ? x : flow.concat({flow.reshape(past, with_rank(past->dims, 4)), x}, 2);
}

/// Several heads of queries may share one of keys and values.
Ref attend(Dataflow& flow, const Heads& heads) {
  const Dims& q = heads.query->dims;
  const Count groups = heads.key->dims[1];
  if (groups < 1 || q[1] % groups != 0) {
    refuse("{} heads of queries cannot share {} of keys", q[1], groups);
  }
  const Dims rows = {q[0], groups, q[1] / groups * q[2]};
  const Count keys = heads.key->dims[2];
  Ref scores = flow.matmul(flow.reshape(heads.query, joined(rows, {q[3]})),
                           flow.transpose(heads.key, {0, 1, 3, 2}));
  scores = flow.reshape(scores, with_size(q, 3, keys));
  for (const Ref mask : heads.masks) {
    scores = mask == nullptr ? scores : flow.plus(scores, mask);
  }
  const Ref shares = flow.reshape(flow.softmax(scores, {3}), joined(rows, {keys}));
  return flow.reshape(flow.matmul(shares, heads.value), with_size(q, 3, heads.value->dims[3]));
}

/// ONNX Runtime's masks are lengths, or a flag for each key or for each query and key.
Ref padding_mask(Dataflow& flow, Ref mask) {
  if (mask == nullptr || mask->rank() == 0 || mask->rank() > 3) {
    return mask;
  }
  const Dims& d = mask->dims;
  return flow.reshape(mask, {d[0], 1, d.size() == 3 ? d[1] : 1, d.size() > 1 ? d.back() : 1});
}

Ref causal_mask(const Call& call, std::string_view flag, const Heads& heads) {
  return call.flag(flag) ? call.flow.opaque({heads.query->dims[2], heads.key->dims[2]}) : nullptr;
}

Ref rotated(Dataflow& flow, Ref x, Ref angles) { return flow.pointwise("rotary", {x, angles}); }

Ref standard_attention(Call& call) {
  Dataflow& flow = call.flow;
  const auto heads_of = [&](std::size_t n, std::string_view count) {
    return split_heads(flow, call.input(n, 3, 4), call.integer(count, 0));
  };
  Heads heads{heads_of(0, "q_num_heads"),
              after_past(flow, call.optional_input(4), heads_of(1, "kv_num_heads")),
              after_past(flow, call.optional_input(5), heads_of(2, "kv_num_heads"))};
  heads.masks = {call.optional_input(3), causal_mask(call, "is_causal", heads)};
  call.set_output(1, heads.key);
  call.set_output(2, heads.value);
  const Ref y = attend(flow, heads);
  return call.input(0)->rank() == 3 ? merge_heads(flow, y) : y;
}

/// One product makes the queries, keys and values. A past holds keys and then values.
Ref projected_attention(Call& call, Ref mask, Ref past, Ref bias) {
  Dataflow& flow = call.flow;
  const Ref all = plus_optional(call, flow.matmul(call.input(0, 3, 3), call.input(1, 2, 2)), 2);
  const Dims sizes = call.integers("qkv_hidden_sizes").value_or(Dims(3, all->dims[2] / 3));
  if (sizes.size() != 3 || std::ranges::min(sizes) < 1 ||
      sizes[0] + sizes[1] + sizes[2] != all->dims[2]) {
    refuse("cannot split {} into queries, keys and values", shown(all->dims));
  }
  const auto part = [&](Count start, Count size, bool turns) {
    const Ref x = split_heads(flow, flow.slice(all, 2, start, size), call.integer("num_heads"));
    return turns && call.flag("do_rotary") ? rotated(flow, x, flow.opaque({x->dims[2], x->dims[3]}))
                                           : x;
  };
  Heads heads{part(0, sizes[0], true), part(sizes[0], sizes[1], true),
              part(sizes[0] + sizes[1], sizes[2], false)};
  if (past != nullptr) {
    if (past->rank() != 5 || past->dims[0] != 2 || call.flag("past_present_share_buffer")) {
      call.cannot_place("this form of past keys and values");
    }
    const Dims half(past->dims.begin() + 1, past->dims.end());
    heads.key = after_past(flow, flow.reshape(flow.slice(past, 0, 0, 1), half), heads.key);
    heads.value = after_past(flow, flow.reshape(flow.slice(past, 0, 1, 1), half), heads.value);
  }
  if (heads.key->dims == heads.value->dims) {
    const Dims half = joined({1}, heads.key->dims);
    call.set_output(
        1, flow.concat({flow.reshape(heads.key, half), flow.reshape(heads.value, half)}, 0));
  }
  heads.masks = {padding_mask(flow, mask), bias, causal_mask(call, "unidirectional", heads)};
  return merge_heads(flow, attend(flow, heads));
}

Ref attention(Call& call) {
  return call.is_standard ? standard_attention(call)
                          : projected_attention(call, call.optional_input(3),
                                                call.optional_input(4), call.optional_input(5));
}

Ref quantised_attention(Call& call) {
  return projected_attention(call, call.optional_input(5), call.optional_input(8), nullptr);
}

Ref multi_head_attention(Call& call) {
  Dataflow& flow = call.flow;
  if (call.optional_input(2) == nullptr || call.optional_input(8) != nullptr) {
    call.cannot_place("packed or shared keys and values");
  }
  const auto heads_of = [&](std::size_t n) {
    Ref x = call.input(n, 3, 4);
    if (call.optional_input(3) != nullptr && x->rank() == 3) {
      x = flow.plus(x, flow.opaque({x->dims[2]}));
    }
    return split_heads(flow, x, call.integer("num_heads"));
  };
  Heads heads{heads_of(0), after_past(flow, call.optional_input(6), heads_of(1)),
              after_past(flow, call.optional_input(7), heads_of(2))};
  heads.masks = {padding_mask(flow, call.optional_input(4)), call.optional_input(5),
                 causal_mask(call, "unidirectional", heads)};
  call.set_output(1, heads.key);
  call.set_output(2, heads.value);
  return merge_heads(flow, attend(flow, heads));
}

/// Only the rows of its tables that these tokens use are counted.
Ref rotary_embedding(Call& call) {
  const Ref x = call.input(0, 3, 4);
  const Count tokens = x->dims[x->rank() - 2];
  const Count features = 2 * call.input(2, 1)->dims.back();
  const Ref angles = call.flow.opaque({tokens, features});
  call.flow.assume("Rotary embeddings take their angles from constants, whatever the positions.");
  return call.flow.add(
      {.kind = Kind::Pointwise, .dims = x->dims, .operands = {x, angles}, .function = "rotary"});
}

}  // namespace

Operators attention_operators() {
  return {{"Attention", attention},
          {"QAttention", quantised_attention},
          {"MultiHeadAttention", multi_head_attention},
          {"RotaryEmbedding", rotary_embedding}};
}

}  // namespace chiplane::onnx_import
