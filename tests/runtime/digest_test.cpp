#include <catch2/catch.hpp>

#include "runtime/run.hpp"
#include "support/scenario.hpp"

namespace chiplane {
namespace {

std::string digest(const Settings& settings, std::uint64_t seed = 1) {
  return run(edge_with(settings), model_of(kEveryOp), {.inferences = 2, .seed = seed})
      .output_digest.value_or("");
}

TEST_CASE("the digest does not depend on chips or links or SRAM") {
  const Settings settings =
      GENERATE(Settings{"chips=1"}, Settings{"chips=4"}, Settings{"link.width=1"},
               Settings{"link.width=1024"}, Settings{"chip.sram.size=4KiB"},
               Settings{"chip.sram.size=70KiB"}, Settings{"chip.dram=none"});
  INFO(settings.front());
  CHECK(digest(settings) == digest({}));
}

TEST_CASE("the digest is the same on a 16 x 16 array") {
  CHECK(digest({"chip.array.rows=16", "chip.array.cols=16"}) == digest({}));
}

TEST_CASE("the digest is the same on a 24 x 40 array") {
  CHECK(digest({"chip.array.rows=24", "chip.array.cols=40"}) == digest({}));
}

TEST_CASE("the digest changes with the seed") { CHECK(digest({}, 1) != digest({}, 2)); }

Result run_preset(const std::string& name, Count inferences) {
  return run(edge_with({}), load_workload(name, {}), {.inferences = inferences});
}

TEST_CASE("edge runs resnet50 with its arrays at least four fifths used") {
  const Result result = run_preset("resnet50", 2);
  CHECK(result.verified());
  CHECK(result.macs == 4'089'184'256);
  CHECK(result.mac_utilization >= 0.8);
}

TEST_CASE("edge runs the other presets") {
  const std::string name = GENERATE("resnet18", "mobilenetv2", "mlp");
  INFO(name);
  CHECK(run_preset(name, 1).verified());
}

}  // namespace
}  // namespace chiplane
