#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace chiplane::onnx_import::curves {

inline double relu(double x) { return std::max(x, 0.0); }
inline double relu6(double x) { return std::clamp(x, 0.0, 6.0); }
inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
inline double softplus(double x) { return x > 30 ? x : std::log1p(std::exp(x)); }
inline double gelu(double x) { return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2; }
inline double swish(double x) { return x * sigmoid(x); }
inline double mish(double x) { return x * std::tanh(softplus(x)); }
inline double hardsigmoid(double x) { return relu6(x + 3) / 6; }
inline double hardswish(double x) { return x * hardsigmoid(x); }

}  // namespace chiplane::onnx_import::curves
