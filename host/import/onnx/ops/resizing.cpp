#include <cmath>

#include "import/onnx/ops/operators.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

/// Whether, at a whole scale, the node takes output i from input floor(i / scale).
bool repeats_elements(const Call& call) {
  const std::string_view origin = call.text("coordinate_transformation_mode", "half_pixel");
  const std::string_view rounding = call.text("nearest_mode", "round_prefer_floor");
  if (call.op == "Upsample" || call.opset < 11) {
    return true;
  }
  if (origin == "asymmetric" || origin == "tf_half_pixel_for_nn") {
    return rounding == "floor";
  }
  return origin.find("half_pixel") != std::string_view::npos && rounding.starts_with("round");
}

Ref resized(const Call& call, const Dims& dims) {
  const Ref x = call.input(0);
  if (dims == x->dims) {
    return call.flow.same(x);
  }
  std::string mode(call.text("mode", "nearest"));
  if (mode == "bilinear") {
    mode = "linear";
  }
  if (mode != "nearest" && mode != "linear" && mode != "cubic") {
    refuse("its mode is {}; expected nearest, linear or cubic", quote(mode));
  }
  const bool is_whole = std::ranges::equal(
      dims, x->dims, [](Count to, Count from) { return from > 0 && to % from == 0; });
  return call.flow.add(
      {.kind = Kind::Resize,
       .dims = dims,
       .operands = {x},
       .function = mode == "nearest" && is_whole && repeats_elements(call) ? "repeat" : mode});
}

Axes resized_axes(const Call& call, std::size_t count) {
  const std::size_t rank = call.input(0)->rank();
  const std::optional<Dims> given = call.integers("axes");
  Axes axes = given ? to_axes(*given, rank) : axis_range(0, rank);
  if (axes.size() != count) {
    refuse("it has {} scales or sizes for {} axes", count, axes.size());
  }
  return axes;
}

Ref resize_by(const Call& call, const Numbers& scales) {
  const Axes axes = resized_axes(call, scales.size());
  Dims dims = call.input(0)->dims;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!(scales[i] > 0)) {
      refuse("it has a scale of {}", scales[i]);
    }
    dims[axes[i]] = clamped(std::floor(static_cast<float>(real(dims[axes[i]]) * scales[i])));
  }
  return resized(call, dims);
}

Ref resize_to(const Call& call, const Dims& sizes) {
  const Axes axes = resized_axes(call, sizes.size());
  const std::string_view policy = call.text("keep_aspect_ratio_policy", "stretch");
  Dims dims = call.input(0)->dims;
  Numbers scales;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    scales.push_back(real(sizes[i]) / real(dims[axes[i]]));
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const double scale =
        policy == "not_larger" ? std::ranges::min(scales) : std::ranges::max(scales);
    dims[axes[i]] =
        policy == "stretch" ? sizes[i] : clamped(std::round(scale * real(dims[axes[i]])));
  }
  return resized(call, dims);
}

Ref resize(Call& call) {
  if (const Ref sizes = call.optional_input(3); sizes != nullptr && sizes->elements() > 0) {
    return resize_to(call, call.input_integers(3));
  }
  return resize_by(call, call.input_numbers(call.inputs.size() > 2 ? 2 : 1));
}

Ref upsample(Call& call) {
  if (call.find("height_scale") != nullptr) {
    return resize_by(call, {1, 1, call.number("height_scale", 1), call.number("width_scale", 1)});
  }
  const std::optional<Numbers> scales = call.numbers("scales");
  return resize_by(call, scales ? *scales : call.input_numbers(1));
}

}  // namespace

Operators resizing_operators() { return {{"Resize", resize}, {"Upsample", upsample}}; }

}  // namespace chiplane::onnx_import
