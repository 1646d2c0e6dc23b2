#include <cmath>

#include <onnx/onnx_pb.h>

#include "import/onnx/ops/operators.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

Ref integer_list(Dataflow& flow, const Dims& list) {
  return flow.constant({std::ssize(list)}, {list.begin(), list.end()}, true);
}

Ref constant(Call& call) {
  if (const auto* value = call.find("value")) {
    return add_stored(call.flow, value->t(), call.folder);
  }
  if (const auto* value = call.find("sparse_value")) {
    const auto& dims = value->sparse_tensor().dims();
    return call.flow.opaque({dims.begin(), dims.end()});
  }
  if (const auto list = call.integers("value_ints")) {
    return integer_list(call.flow, *list);
  }
  if (const auto list = call.numbers("value_floats")) {
    return call.flow.constant({std::ssize(*list)}, *list, false);
  }
  if (call.find("value_int") != nullptr) {
    return call.flow.constant({}, {real(call.integer("value_int"))}, true);
  }
  if (call.find("value_float") == nullptr) {
    refuse("it has no numeric value");
  }
  return call.flow.constant({}, {call.number("value_float", 0)}, false);
}

Ref constant_of_shape(Call& call) {
  const auto* given = call.find("value");
  const Ref value = given != nullptr ? add_stored(call.flow, given->t(), call.folder)
                                     : call.flow.constant({}, {0}, false);
  if (value->elements() != 1) {
    refuse("its value has the shape {}; expected one number", shown(value->dims));
  }
  return call.flow.fold({.dims = call.input_integers(0), .operands = {value}, .function = "fill"},
                        [&](const Dims&) { return value->known()->front(); });
}

Ref shape_of(Call& call) {
  const Dims& dims = call.input(0)->dims;
  const Count rank = std::ssize(dims);
  const auto bound = [&](std::string_view name, Count otherwise) {
    const Count axis = call.integer(name, otherwise);
    return dims.begin() + std::clamp<Count>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const auto start = bound("start", 0);
  return integer_list(call.flow, {start, std::max(start, bound("end", rank))});
}

Ref size_of(Call& call) { return call.flow.constant({}, {real(call.input(0)->elements())}, true); }

Ref range(Call& call) {
  const auto number = [&](std::size_t n) {
    call.input_integer(n);
    return call.input_numbers(n).front();
  };
  const double start = number(0);
  const double step = number(2);
  if (step == 0) {
    refuse("its step is 0");
  }
  const double steps = (number(1) - start) / step;
  const Count count =
      clamped(std::ceil(call.input(0)->is_integer ? steps : static_cast<float>(steps)));
  return call.flow.fold({.dims = {std::max<Count>(count, 0)}, .operands = {call.input(0)}},
                        [&](const Dims& index) { return start + real(index[0]) * step; });
}

Ref eye_like(Call& call) { return call.flow.opaque(call.input(0)->dims); }

}  // namespace

Operators constant_operators() {
  return {{"Constant", constant}, {"ConstantOfShape", constant_of_shape},
          {"Shape", shape_of},    {"Size", size_of},
          {"Range", range},       {"EyeLike", eye_like}};
}

}  // namespace chiplane::onnx_import
