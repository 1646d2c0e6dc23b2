#pragma once

#include <functional>
#include <span>

#include "model/model.hpp"
#include "model/parameters.hpp"

// Plain evaluation of a model, one sample at a time. It shares nothing with the compiler, and
// covers the layers that the RTL computes.
namespace chiplane::reference {

using Sums = std::vector<std::int32_t>;

/// One sample's tensors, by layer. Those that no later layer reads may be empty.
using Tensors = std::vector<ByteString>;

/// The 32-bit sums of a layer, without its biases. They wrap, as the hardware's do.
Sums layer_sums(const Model& model, const Parameters& parameters, LayerId id,
                const Tensors& tensors);

/// Adds the biases, and turns sums into bytes.
ByteString requantise(const Sums& sums, const LayerParameters& layer);

/// Takes `sample`, which holds each input in turn, through the layers in order. `produce` returns
/// each other layer's output, which is kept for as long as it is needed.
void propagate(const Model& model, std::span<const std::uint8_t> sample,
               const std::function<ByteString(LayerId, const Tensors&)>& produce);

/// Evaluates one sample, and shows `visit` every layer's output.
void evaluate(const Model& model, const Parameters& parameters,
              std::span<const std::uint8_t> sample,
              const std::function<void(LayerId, const ByteString&)>& visit);

}  // namespace chiplane::reference
