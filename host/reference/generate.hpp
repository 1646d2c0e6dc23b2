#pragma once

#include "model/model.hpp"
#include "model/parameters.hpp"

// The numbers that a workload file leaves open. They depend on the model and the seed alone.
namespace chiplane::reference {

/// Draws weights, and then sets each layer's biases and scales from the sums that a random sample
/// gives it, so that its values fill their byte and few are clipped.
Parameters generate_parameters(const Model& model, std::uint64_t seed);
/// The same numbers, but only for the `needed` layers, which must include all that those read.
Parameters generate_parameters(const Model& model, std::uint64_t seed,
                               const std::vector<bool>& needed);

/// The whole batch of one inference, sample after sample.
ByteString generate_input(const Model& model, std::uint64_t seed, Count inference);

}  // namespace chiplane::reference
