#include <catch2/catch.hpp>

#include "runtime/agreement.hpp"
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

/// Under rtl, with which the fast engine must agree.
Result run_preset(const std::string& name, Count inferences, const Settings& settings = {}) {
  const Model model = load_workload(name, overrides_of(settings));
  Result rtl = run(edge_with({}), model, {.inferences = inferences});
  const Disagreement apart(
      rtl, run(edge_with({}), model, {.inferences = inferences, .engine = Engine::Fast}));
  CHECK(apart.total <= 0.01);
  CHECK(apart.worst_class <= 0.02);
  return rtl;
}

TEST_CASE("edge runs resnet50 with its arrays at least four fifths used") {
  const Result result = run_preset("resnet50", 2);
  CHECK(result.verified());
  CHECK(result.macs == 4'089'184'256);
  CHECK(result.mac_utilization >= 0.8);
}

TEST_CASE("edge runs the other presets") {
  const std::string name = GENERATE("resnet18", "mobilenetv2", "mlp", "yolov3-tiny");
  INFO(name);
  CHECK(run_preset(name, 1).verified());
}

TEST_CASE("edge runs yolov3 on a small frame") {
  CHECK(run_preset("yolov3", 1, {"workload.input_size=160x128"}).verified());
}

}  // namespace
}  // namespace chiplane
