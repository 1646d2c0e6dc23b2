#pragma once

#include "model/model.hpp"

namespace chiplane {

inline constexpr Count kMaxLayers = 10'000;
inline constexpr Count kMaxBatch = 65'536;
inline constexpr Count kMaxDimension = Count{1} << 24;
inline constexpr Count kMaxElements = Count{1} << 40;  // of a tensor, with its batch
inline constexpr Count kMaxWindow = 4'096;             // kernel, stride, dilation and pad
inline constexpr Count kMaxScale = 64;
inline constexpr Seconds kMaxHostTime{3'600};

/// The output of `layer`, whose inputs are in `model`. Throws `InputError` if the layer's settings
/// are out of range or do not suit its inputs; the caller adds the layer's name.
Shape infer_shape(const Model& model, const Layer& layer);

/// The window, padded so that the output has ceil(input / stride) positions: ONNX's `SAME_UPPER`.
Window with_same_padding(Window window, const Shape& input);

}  // namespace chiplane
