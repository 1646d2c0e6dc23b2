#pragma once

#include <deque>

#include "model/arithmetic.hpp"
#include "model/model.hpp"
#include "model/parameters.hpp"
#include "spec/job.hpp"
#include "spec/measurement.hpp"

namespace chiplane {

/// Throws `SimulationError` unless the cores have accounted for every MAC and every cycle.
void verify_accounts(const Model& model, const Measurement& measured);

/// Holds a run to the reference. It refers to its arguments.
class Verifier {
 public:
  Verifier(const Model& model, const Parameters& parameters, const Arithmetic& arithmetic,
           const Inputs& inputs, Count inferences)
      : model_(model),
        parameters_(parameters),
        arithmetic_(arithmetic),
        inputs_(inputs),
        inferences_(inferences) {}

  /// Evaluates one more inference, unless the reference is far enough ahead of a simulation that
  /// has done this share of them. Returns whether it did.
  bool step_ahead_of(double share);

  /// Compares the outputs of the next inferences, so that neither side need be kept.
  void take_outputs(std::span<const std::uint8_t> outputs);

  /// Throws `SimulationError` unless every layer and every output byte is as the reference says.
  /// It names the first wrong layer.
  void verify(const Measurement& measured);

 private:
  void evaluate_next();
  void verify_layers(const Measurement& measured) const;
  std::string wrong_output(Bytes offset, int found, int expected) const;

  const Model& model_;
  const Parameters& parameters_;
  const Arithmetic& arithmetic_;
  const Inputs& inputs_;
  Count inferences_;
  std::vector<std::vector<Signature>> signatures_;  // of each inference, of each layer
  std::deque<ByteString> expected_;  // the outputs of those evaluated and not yet compared
  Count compared_ = 0;
  std::optional<std::string> first_wrong_output_;
};

}  // namespace chiplane
