#include "import/onnx/ops/operators.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

Dims part_of(const Dims& dims, std::size_t first, std::size_t last) {
  return pick(dims, axis_range(first, last));
}

Count checked_index(double number, Count size) {
  const Count index = clamped(number);
  if (index < -size || index >= size) {
    refuse("the index {} is out of range for an axis of {}", index, size);
  }
  return index < 0 ? index + size : index;
}

/// The first of the indices, if they are known and count up from it.
std::optional<Count> start_of_run(Ref indices, Count size) {
  const Numbers* numbers = indices->known();
  if (numbers == nullptr || numbers->empty()) {
    return std::nullopt;
  }
  const Count start = checked_index(numbers->front(), size);
  Count next = start;
  const auto is_next = [&](double number) { return checked_index(number, size) == next++; };
  return std::ranges::all_of(*numbers, is_next) ? std::optional(start) : std::nullopt;
}

Tensor gathered(Ref data, Ref indices, Dims dims) {
  return {.kind = data->is_constant() ? Kind::Lookup : Kind::Move,
          .dims = std::move(dims),
          .operands = {data, indices},
          .function = "gather"};
}

Ref gather(Call& call) {
  const Ref data = call.input(0);
  const Ref indices = call.input(1);
  const std::size_t axis = call.axis(data, 0);
  const Count size = data->dims[axis];
  const Dims dims = joined(joined(part_of(data->dims, 0, axis), indices->dims),
                           part_of(data->dims, axis + 1, data->rank()));
  if (const auto start = start_of_run(indices, size)) {
    return call.flow.reshape(call.flow.slice(data, axis, *start, indices->elements()), dims);
  }
  const std::size_t rest = axis + indices->rank();
  return call.flow.fold(gathered(data, indices, dims), [&](const Dims& index) {
    const Count chosen = checked_index(indices->at(part_of(index, axis, rest)), size);
    return data->at(
        joined(joined(part_of(index, 0, axis), {chosen}), part_of(index, rest, index.size())));
  });
}

Ref gather_elements(Call& call) {
  return call.flow.add(gathered(call.input(0), call.input(1), call.input(1)->dims));
}

Ref gather_nd(Call& call) {
  const Ref data = call.input(0);
  const Ref indices = call.input(1, 1);
  const Count indexed = call.integer("batch_dims", 0) + indices->dims.back();
  if (indexed < 1 || indexed > std::ssize(data->dims)) {
    refuse("indices of {} do not suit data of {}", shown(indices->dims), shown(data->dims));
  }
  return call.flow.add(gathered(data, indices,
                                joined(part_of(indices->dims, 0, indices->rank() - 1),
                                       part_of(data->dims, indexed, data->rank()))));
}

Ref scatter(Call& call) {
  if (call.text("reduction", "none") != "none") {
    call.cannot_place("a scatter that reduces");
  }
  return call.flow.move("scatter", {call.input(0), call.input(1), call.input(2)},
                        call.input(0)->dims);
}

Ref one_hot(Call& call) {
  const Ref indices = call.input(0);
  const std::size_t axis = to_axis(call.integer("axis", -1), indices->rank() + 1);
  const Dims before = part_of(indices->dims, 0, axis);
  const Dims after = part_of(indices->dims, axis, indices->rank());
  const Ref classes = call.flow.opaque(joined({call.input_integer(1)}, Dims(after.size(), 1)));
  return call.flow.pointwise(
      "compare", {call.flow.reshape(indices, joined(joined(before, {1}), after)), classes});
}

}  // namespace

Operators indexing_operators() {
  return {{"Gather", gather},   {"GatherElements", gather_elements}, {"GatherND", gather_nd},
          {"Scatter", scatter}, {"ScatterElements", scatter},        {"ScatterND", scatter},
          {"OneHot", one_hot}};
}

}  // namespace chiplane::onnx_import
