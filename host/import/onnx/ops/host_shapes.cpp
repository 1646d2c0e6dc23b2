// Operators that no layer computes, but whose shapes are known when the host runs them.

#include "import/onnx/ops/operators.hpp"
#include "import/onnx/refuse.hpp"
#include "model/checked.hpp"

namespace chiplane::onnx_import {
namespace {

Ref at_most(const Call& call, const Dims& dims) {
  call.flow.assume(fmt::format(
      "The size of the result of {} depends on the data. It is taken to be the largest possible.",
      call.op));
  return call.flow.opaque(dims);
}

Ref like_input(Call& call) { return call.flow.opaque(call.input(0)->dims); }

Ref top_k(Call& call) {
  const Ref x = call.input(0);
  const Count k = call.inputs.size() > 1 ? call.input_integer(1) : call.integer("k");
  const Dims dims = with_size(x->dims, call.axis(x, -1), k);
  call.set_output(1, call.flow.opaque(dims));
  return call.flow.opaque(dims);
}

Ref non_max_suppression(Call& call) {
  const Dims& scores = call.input(1, 3, 3)->dims;
  const Ref limit = call.optional_input(2);
  const Count boxes = clamped(limit == nullptr ? 0 : limit->scalar().value_or(kFar));
  return at_most(call, {scores[0] * scores[1] * std::clamp<Count>(boxes, 0, scores[2]), 3});
}

/// Before Range existed, exporters counted by finding a constant's ones.
Ref non_zero(Call& call) {
  const Ref x = call.input(0);
  if (const Numbers* flags = x->rank() == 1 ? x->known() : nullptr) {
    Numbers places;
    for (std::size_t i = 0; i < flags->size(); ++i) {
      if ((*flags)[i] != 0) {
        places.push_back(static_cast<double>(i));
      }
    }
    return call.flow.fold({.dims = {1, std::ssize(places)}, .is_integer = true},
                          [&](const Dims& index) { return places[index[1]]; });
  }
  return at_most(call, {std::ssize(x->dims), x->elements()});
}

Ref grid_sample(Call& call) {
  const Dims& x = call.input(0, 3)->dims;
  const Dims& grid = call.input(1, x.size(), x.size())->dims;
  return call.flow.opaque(joined({x[0], x[1]}, {grid.begin() + 1, grid.end() - 1}));
}

Ref roi_align(Call& call) {
  return call.flow.opaque({call.input(1, 2, 2)->dims[0], call.input(0, 4, 4)->dims[1],
                           call.integer("output_height", 1), call.integer("output_width", 1)});
}

Ref recurrent(Call& call) {
  const Dims& x = call.input(0, 3, 3)->dims;
  const Count ways = call.text("direction") == "bidirectional" ? 2 : 1;
  const Count hidden = call.integer("hidden_size");
  const bool is_batch_first = call.flag("layout");
  const Ref state =
      call.flow.opaque(is_batch_first ? Dims{x[0], ways, hidden} : Dims{ways, x[1], hidden});
  call.set_output(1, state);
  call.set_output(2, state);
  return call.flow.opaque(is_batch_first ? Dims{x[0], x[1], ways, hidden}
                                         : Dims{x[0], ways, x[1], hidden});
}

}  // namespace

Operators host_operators() {
  Operators all = {{"TopK", top_k},
                   {"NonMaxSuppression", non_max_suppression},
                   {"NonZero", non_zero},
                   {"GridSample", grid_sample},
                   {"RoiAlign", roi_align},
                   {"LSTM", recurrent, {1, 2, 3}},
                   {"GRU", recurrent, {1, 2, 3}},
                   {"RNN", recurrent, {1, 2, 3}},
                   {"Hardmax", like_input},
                   {"ReverseSequence", like_input}};
  for (Operator& op : all) {
    op.is_host_only = true;
  }
  return all;
}

}  // namespace chiplane::onnx_import
