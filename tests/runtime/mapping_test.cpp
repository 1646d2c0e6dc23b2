// What the compiler makes of many chips, many cores and little SRAM.

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "compiler/plan.hpp"
#include "runtime/run.hpp"
#include "spec/error.hpp"
#include "support/scenario.hpp"

namespace chiplane {
namespace {

constexpr const char* kLargeMaps = R"(
input: [96, 64, 3]
layers:
  - {name: stem, op: conv, out: 32, kernel: 3, pad: 1, activation: leaky}
  - {name: reduce, op: conv, out: 16, kernel: 1}
  - {name: wide, op: conv, out: 32, kernel: 3, pad: 1}
  - {name: sum, op: add, from: [wide, stem]}
  - {name: down, op: conv, out: 32, kernel: 3, stride: 2, pad: 1}
  - {name: up, op: upsample, scale: 2}
  - {name: last, op: conv, out: 32, kernel: 3, pad: 1}
)";
constexpr Bytes kLargeMap = Bytes{96} * 64 * 32;

Result timed(const Settings& settings, const Model& model, Count inferences = 4) {
  return run(edge_with(settings), model, {.inferences = inferences, .engine = Engine::Fast});
}

Model two_megapixel_yolo() {
  return load_workload("yolov3", overrides_of({"workload.input_size=1920x1088"}));
}

TEST_CASE("maps larger than the SRAM stream through a chip without DRAM") {
  const Model model = model_of(kLargeMaps);
  const Result streamed = run(small_system({"chips=1", "chip.sram.size=128KiB"}), model, {});
  const Result whole = run(small_system({"chips=1"}), model, {});
  REQUIRE(streamed.chips[0].sram_peak_bytes < kLargeMap);
  CHECK(streamed.output_digest == whole.output_digest);
  CHECK(streamed.throughput_per_s > 0.9 * whole.throughput_per_s);
}

TEST_CASE("a map streams across a link, and the second chip starts before the first has finished") {
  const Result result = run(small_system({"chip.sram.size=96KiB", "mapping.cuts=[sum]"}),
                            model_of(kLargeMaps), {.inferences = 1});
  CHECK(result.links[0].payload_bytes == kLargeMap);
  const Cycles in_turn =
      result.chips[0].cycles[CycleClass::Mac] + result.chips[1].cycles[CycleClass::Mac];
  CHECK(result.total_cycles < in_turn);
}

TEST_CASE("a layer that is too slow for one chip is split over several") {
  const Model model =
      model_of("{input: [32, 32, 64], layers: [{op: conv, out: 128, kernel: 3, pad: 1}]}");
  const Result one = run(edge_with({"chips=1"}), model, {});
  const Result four = run(edge_with({"chips=4"}), model, {});
  CHECK(four.output_digest == one.output_digest);
  CHECK(four.throughput_per_s > 3.4 * one.throughput_per_s);
  for (const ChipResult& chip : four.chips) {
    CHECK(chip.macs == four.macs / 4);
  }
}

TEST_CASE("a layer that is too large for one chip is split over several") {
  const Model model = model_of("{input: [4, 512], layers: [{op: dense, out: 1024}]}");
  CHECK_THROWS_AS(run(small_system({"chips=2", "chip.sram.size=160KiB"}), model, {}), FitError);
  CHECK(run(small_system({"chips=4", "chip.sram.size=160KiB"}), model, {}).verified());
}

TEST_CASE("replicas take turns, and multiply the throughput") {
  const Model model = model_of(kTwoDenseLayers);
  const RunOptions options{.inferences = 12};
  const Result one = run(small_system(), model, options);
  const Result three = run(small_system({"chips=6", "mapping.replicas=3"}), model, options);
  CHECK(three.output_digest == one.output_digest);
  CHECK(three.throughput_per_s == Approx(3 * one.throughput_per_s).epsilon(0.02));
}

TEST_CASE("the compiler replicates where a slow link rules out a pipeline") {
  const SystemSpec system = edge_with({"chips=4", "mapping.replicas=auto", "link.lane_rate=1MB/s"});
  CHECK(make_plan(load_workload("resnet18"), system).layout.replicas == 4);
}

TEST_CASE("planning for latency shortens it") {
  const Model model = load_workload("resnet18");
  CHECK(timed({"chips=4", "mapping.objective=latency"}, model).latency <
        timed({"chips=4"}, model).latency / 2);
}

TEST_CASE("yolov3 at two megapixels scales from one chip of 8 MiB to four") {
  const Model model = two_megapixel_yolo();
  const auto on = [&](int chips) {
    return timed({fmt::format("chips={}", chips), "chip.sram.size=8MiB"}, model);
  };
  const Result one = on(1);
  CHECK(one.mac_utilization >= 0.93);
  CHECK(on(2).throughput_per_s >= 1.9 * one.throughput_per_s);
  CHECK(on(4).throughput_per_s >= 3.6 * one.throughput_per_s);
}

TEST_CASE("yolov3 at two megapixels runs without DRAM on four chips of 48 MiB") {
  const Result result =
      timed({"chips=4", "chip.sram.size=48MiB", "chip.dram=none"}, two_megapixel_yolo());
  CHECK(result.mac_utilization > 0.9);
}

TEST_CASE("a chip of 1,216 cores has nine in ten of them multiplying") {
  const Result result =
      timed({"chips=1", "chip.cores=1216", "chip.sram.size=304MiB"}, load_workload("resnet50"), 2);
  CHECK(real(result.chips[0].cores_multiplying) >= 0.9 * 1216);
}

void check_never_slower(const std::string& key, Count first, Count last, const std::string& unit) {
  const Model model = load_workload("resnet50");
  double best = 0;
  for (Count value = first; value <= last; value *= 2) {
    INFO(key << " = " << value << unit);
    const double throughput =
        timed({fmt::format("{}={}{}", key, value, unit)}, model).throughput_per_s;
    CHECK(throughput >= 0.99 * best);
    best = std::max(best, throughput);
  }
}

TEST_CASE("resnet50 never loses by twice the SRAM") {
  check_never_slower("chip.sram.size", 64, Count{64} * 1024, "KiB");
}

TEST_CASE("resnet50 never loses by twice the link") {
  check_never_slower("link.width", 1, 256, "");
}

TEST_CASE("the DRAM that a refusal advises fits, though the search then goes another way") {
  const Model model = load_workload("resnet18");
  Settings settings{"chip.cores=4", "chip.sram.size=1MiB", "chip.dram.size=1MiB"};
  try {
    make_plan(model, edge_with(settings));
    FAIL("it fits");
  } catch (const FitError& error) {
    const std::string message = error.what();
    settings.push_back(message.substr(message.find("chip.dram.size=")));
  }
  CHECK_NOTHROW(make_plan(model, edge_with(settings)));
}

TEST_CASE("many cores that fit a workload still do with more SRAM") {
  const std::string size = GENERATE("14MiB", "15MiB");
  CHECK_NOTHROW(make_plan(load_workload("resnet18"),
                          small_system({"chips=1", "chip.cores=16", "chip.sram.size=" + size})));
}

TEST_CASE("a slow DRAM that the chips can do without costs nothing") {
  const Model model = load_workload("resnet18");
  CHECK(timed({"chips=8", "chip.sram.size=4MiB", "chip.dram.bandwidth=1GB/s"}, model)
            .throughput_per_s >=
        0.99 * timed({"chips=8", "chip.sram.size=4MiB", "chip.dram=none"}, model).throughput_per_s);
}

TEST_CASE("the SRAM that a refusal advises fits, and none that is over 5% smaller does") {
  const Model model = GENERATE(model_of(kEveryOp), model_of(kLargeMaps), load_workload("resnet18"));
  const std::string chips = GENERATE("chips=1", "chips=3");
  const auto advice_at = [&](Count kibibytes) -> Count {
    try {
      make_plan(model, small_system({chips, fmt::format("chip.sram.size={}KiB", kibibytes)}));
      return 0;
    } catch (const FitError& error) {
      const std::string message = error.what();
      return std::stoll(message.substr(message.find("size=") + std::size("size")));
    }
  };
  const Count advised = advice_at(4);
  INFO(model.name << " on " << chips << " is advised " << advised << " KiB");
  CHECK(advice_at(advised) == 0);
  for (const Count percent : {95, 90, 75}) {
    CHECK(advice_at(advised * percent / 100) > 0);
  }
}

}  // namespace
}  // namespace chiplane
