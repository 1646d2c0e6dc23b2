// The members of Dataflow that compute without multiplying matrices.

#include <algorithm>
#include <map>

#include "import/onnx/flow/dataflow.hpp"

namespace chiplane::onnx_import {
namespace {

/// The reductions that arithmetic on shapes uses.
Formula combiner_of(std::string_view function) {
  static const std::map<std::string_view, Formula> combiners = {
      {"sum", [](Elements x) { return x.a + x.b; }},
      {"product", [](Elements x) { return x.a * x.b; }},
      {"max", [](Elements x) { return std::max(x.a, x.b); }},
      {"min", [](Elements x) { return std::min(x.a, x.b); }}};
  const auto found = combiners.find(function);
  return found == combiners.end() ? nullptr : found->second;
}

}  // namespace

Ref Dataflow::pointwise(std::string function, Refs operands, Formula formula) {
  Tensor result{.kind = Kind::Pointwise,
                .operands = operands,
                .function = std::move(function),
                .formula = formula};
  for (const Ref operand : operands) {
    result.dims = broadcast(result.dims, operand->dims);
  }
  if (result.activations().size() > 2) {  // a layer reads two tensors
    const Ref partial = pointwise(result.function, {operands[0], operands[1]});
    return pointwise(result.function, {partial, operands[2]});
  }
  if (!formula) {
    return add(std::move(result));
  }
  return fold(std::move(result), [&](const Dims& index) {
    const auto element = [&](std::size_t n) {
      return n < operands.size() ? operands[n]->at(index) : 0;
    };
    return formula({element(0), element(1), element(2)});
  });
}

Ref Dataflow::plus(Ref a, Ref b) { return pointwise("add", {a, b}, combiner_of("sum")); }

Ref Dataflow::times(Ref a, Ref b) { return pointwise("mul", {a, b}, combiner_of("product")); }

Ref Dataflow::reduce(std::string function, Ref x, Axes axes) {
  const Formula combine = combiner_of(function);
  std::ranges::sort(axes);
  Tensor result{.kind = Kind::Reduce,
                .dims = x->dims,
                .operands = {x},
                .function = std::move(function),
                .axes = axes};
  for (const std::size_t axis : axes) {
    result.dims[axis] = 1;
  }
  if (!combine || result.elements() != 1 || x->elements() == 0) {
    return add(std::move(result));
  }
  return fold(std::move(result), [&](const Dims&) {
    const Numbers& numbers = *x->known();
    double total = numbers.front();
    for (std::size_t i = 1; i < numbers.size(); ++i) {
      total = combine({total, numbers[i]});
    }
    return total;
  });
}

Ref Dataflow::softmax(Ref x, Axes axes) {
  return add({.kind = Kind::Softmax, .dims = x->dims, .operands = {x}, .axes = std::move(axes)});
}

Ref Dataflow::norm(std::string function, Ref x, Axes axes, const Refs& parameters) {
  Tensor result{.kind = Kind::Norm,
                .dims = x->dims,
                .operands = {x},
                .function = std::move(function),
                .axes = std::move(axes)};
  Refs computed;
  for (const Ref parameter : parameters) {
    if (parameter != nullptr) {
      (parameter->is_constant() ? result.operands : computed).push_back(parameter);
    }
  }
  const Ref normalised = add(std::move(result));
  computed.insert(computed.begin(), normalised);
  return computed.size() == 1 ? normalised : pointwise("affine", computed);
}

}  // namespace chiplane::onnx_import
