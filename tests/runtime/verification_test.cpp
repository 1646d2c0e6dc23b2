#include "runtime/verification.hpp"

#include <catch2/catch.hpp>

#include "reference/generate.hpp"
#include "support/scenario.hpp"

namespace chiplane {
namespace {

/// How many of 40 inferences the reference evaluates before it waits for the simulation.
Count evaluated_ahead(const std::string& workload, double share) {
  const Model model = model_of(workload);
  const Parameters parameters = reference::generate_parameters(model, 1);
  const Arithmetic arithmetic;
  Count evaluated = 0;
  const Inputs inputs = [&](Count) { return reference::generate_input(model, 1, evaluated++); };
  Verifier verifier(model, parameters, arithmetic, inputs, 40);
  for (Count steps = 1; verifier.step_ahead_of(share); ++steps) {
    REQUIRE(evaluated == steps);
  }
  return evaluated;
}

TEST_CASE("the reference keeps a little ahead of the simulation, an inference at a time") {
  const std::string small = "{input: [4, 4, 8], layers: [{op: conv, out: 8, kernel: 1}]}";
  CHECK(evaluated_ahead(small, 0) == 8);
  CHECK(evaluated_ahead(small, 0.5) == 21);
  CHECK(evaluated_ahead(small, 1) == 40);
}

TEST_CASE("the reference waits once it holds 16 MiB of outputs") {
  const std::string large = "{input: [512, 512, 1], layers: [{op: conv, out: 32, kernel: 1}]}";
  CHECK(evaluated_ahead(large, 0) == 2);
}

}  // namespace
}  // namespace chiplane
