#include "import/onnx/ops/operators.hpp"

namespace chiplane::onnx_import {
namespace {

Ref reduce_over(const Call& call, const char* function, const Axes& axes) {
  const Ref x = call.input(0);
  const Ref y = call.flow.reduce(function, x, axes);
  return call.flag("keepdims", true)
             ? y
             : call.flow.reshape(y, pick(x->dims, other_axes(axes, x->rank())));
}

Handler reduction(const char* function) {
  return [=](Call& call) {
    const Ref x = call.input(0);
    const Axes axes = to_axes(call.integers("axes", 1).value_or(Dims()), x->rank());
    if (axes.empty() && call.flag("noop_with_empty_axes")) {
      return call.flow.same(x);
    }
    return reduce_over(call, function, axes.empty() ? axis_range(0, x->rank()) : axes);
  };
}

Handler index_of(const char* function) {
  return [=](Call& call) { return reduce_over(call, function, {call.axis(call.input(0), 0)}); };
}

/// One pass with a running sum, as a reduction is, that writes every step.
Ref cumulative_sum(Call& call) { return call.flow.reduce("cumsum", call.input(0), {}); }

}  // namespace

Operators reduction_operators() {
  return {{"ReduceSum", reduction("sum")},
          {"ReduceMean", reduction("mean")},
          {"ReduceMax", reduction("max")},
          {"ReduceMin", reduction("min")},
          {"ReduceProd", reduction("product")},
          {"ReduceL1", reduction("l1")},
          {"ReduceL2", reduction("l2")},
          {"ReduceSumSquare", reduction("sum_square")},
          {"ReduceLogSum", reduction("log_sum")},
          {"ReduceLogSumExp", reduction("log_sum_exp")},
          {"ArgMax", index_of("argmax")},
          {"ArgMin", index_of("argmin")},
          {"CumSum", cumulative_sum}};
}

}  // namespace chiplane::onnx_import
