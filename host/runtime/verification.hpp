#pragma once

#include "model/model.hpp"
#include "model/parameters.hpp"
#include "spec/measurement.hpp"

namespace chiplane {

/// What the reference says that a run must give.
struct Expectation {
  std::vector<std::vector<Signature>> signatures;  // of each inference, of each layer
  ByteString outputs;
};

Expectation expect(const Model& model, const Parameters& parameters,
                   const std::vector<ByteString>& inputs);

/// Throws `SimulationError` unless every layer and every output byte is as expected, and the cores
/// have accounted for every MAC and every cycle. The message names the first wrong layer.
void verify(const Model& model, const Expectation& expected, const Measurement& measured);

}  // namespace chiplane
