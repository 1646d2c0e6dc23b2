// The verifier on what the compiler emits.

#include <catch2/catch.hpp>

#include "compiler/emit.hpp"
#include "runtime/random_pair.hpp"
#include "verifier/verdict.hpp"

namespace chiplane {
namespace {

Job compile(const Model& model, const SystemSpec& system) {
  return emit(model, make_plan(model, system), system, 2);
}

TEST_CASE("the presets' programs are accepted") {
  const std::string workload = GENERATE("mlp", "mobilenetv2", "resnet18", "yolov3-tiny");
  const Settings settings = GENERATE(Settings{}, Settings{"chips=1", "chip.sram.size=128KiB"},
                                     Settings{"chips=4", "chip.sram.size=1MiB"});
  CAPTURE(workload, settings);
  const SystemSpec system = edge_with(settings);
  CHECK(verdict_on(compile(load_workload(workload, {}), system), system) == kAccepted);
}

TEST_CASE("the programs of random networks and graphs are accepted") {
  const int seed = 7'000'000 + GENERATE(range(0, random_cases(150)));
  for (const RandomPair& pair : {RandomPair::network(seed), RandomPair::graph(seed, false),
                                 RandomPair::graph(seed, true)}) {
    INFO(pair.description);
    CHECK(verdict_on(compile(pair.model, pair.system), pair.system) == kAccepted);
  }
}

}  // namespace
}  // namespace chiplane
