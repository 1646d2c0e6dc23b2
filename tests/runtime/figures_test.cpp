// Small systems whose right figures follow from arithmetic.

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "runtime/run.hpp"
#include "spec/error.hpp"
#include "support/scenario.hpp"

namespace chiplane {
namespace {

using Catch::Contains;

constexpr Count kInferences = 4;  // the default

Result run_pinned(Settings settings, Count inferences = kInferences) {
  settings.emplace_back("mapping.cuts=[first]");
  return run(small_system(settings), model_of(kTwoDenseLayers), {.inferences = inferences});
}

Result run_dense(Count rows, Count inputs, Count outputs, const Settings& settings = {}) {
  return run(small_system(settings),
             model_of(fmt::format("input: [{}, {}]\nlayers: [{{op: dense, out: {}}}]", rows, inputs,
                                  outputs)),
             {});
}

double interval_cycles(const Result& result) { return result.interval.count() * 1e9; }

TEST_CASE("a one-lane link sets the pace and takes the blame") {
  const Result result = run_pinned({"link.width=1"});
  CHECK(interval_cycles(result) >= Approx(65'536));
  CHECK(interval_cycles(result) < 66'000);
  CHECK(result.bottleneck.kind == "link");
  CHECK(result.links[0].payload_bytes == kInferences * 65'536);
  CHECK(result.links[0].utilization > 0.99);
  CHECK(2 * result.chips[1].cycles[CycleClass::LinkIn] > result.total_cycles);
  CHECK(result.chips[0].cycles[CycleClass::LinkOut] > result.chips[0].cycles[CycleClass::Mac]);
}

TEST_CASE("transfers overlap computing") {
  const Result result = run_pinned({}, 16);
  CHECK(interval_cycles(result) >= 16'384);
  CHECK(interval_cycles(result) < 16'384 * 1.02);
  CHECK(result.bottleneck.kind == "compute");
  for (const ChipResult& chip : result.chips) {
    CHECK(chip.cycles[CycleClass::Mac] == Cycles{16} * 16'384);
  }
}

TEST_CASE("a lone inference that keeps the chips busy in turn is bound by compute") {
  const Model model = model_of(R"(
input: [64, 256]
layers: [{op: dense, out: 1024}, {name: a, op: dense, out: 256}, {op: dense, out: 1024}, {op: dense, out: 256}]
)");
  const Result result = run(small_system({"mapping.cuts=[a]"}), model, {.inferences = 1});
  CHECK(result.mac_utilization < 0.6);
  CHECK(result.bottleneck.kind == "compute");
}

TEST_CASE("a link's latency adds to an inference's, cycle for cycle") {
  const Result near = run_pinned({"link.latency=10ns", "link.credits=4096"}, 1);
  const Result far = run_pinned({"link.latency=1010ns", "link.credits=4096"}, 1);
  CHECK(far.total_cycles - near.total_cycles == 1000);
}

TEST_CASE("two credits carry two packets a round trip") {
  const Result result = run_pinned({"link.credits=2", "link.latency=500ns"});
  const double bytes_a_round_trip = 65'536 / interval_cycles(result) * 1000;
  CHECK(bytes_a_round_trip <= 512);
  CHECK(bytes_a_round_trip > 490);
  CHECK(result.bottleneck.kind == "link");
  CHECK_THAT(result.bottleneck.text, Contains("credits"));
}

TEST_CASE("more SRAM costs next to no throughput") {
  // Small steps move the banks' edges through the buffers, and gain little to make up for that.
  const auto [step, least] = GENERATE(table<int, double>({{32, 0.99}, {8, 0.985}}));
  double best = 0;
  for (int kibibytes = 32; kibibytes <= 1024; kibibytes += kibibytes < 256 ? step : 128) {
    INFO(kibibytes << " KiB");
    const Result result =
        run_pinned({"chip.dram.size=1GiB", fmt::format("chip.sram.size={}KiB", kibibytes)});
    // The weights alone take 66 KiB, and with both tensors whole 195.
    CHECK((result.chips[0].dram_bytes > 0 ? kibibytes < 200 : kibibytes > 66));
    CHECK(result.throughput_per_s >= least * best);
    best = std::max(best, result.throughput_per_s);
  }
}

TEST_CASE("an SRAM that is too small is refused with the size that fits") {
  // The weights take 64 KiB, and their records 2.25. Each tensor needs a ring of two rows of 256 B.
  CHECK_THROWS_AS(run_pinned({"chip.sram.size=32KiB"}), FitError);
  CHECK_THROWS_WITH(run_pinned({"chip.sram.size=32KiB"}),
                    Contains("'first'") && Contains("36 KiB short") && Contains("size=68KiB"));
  CHECK(run_pinned({"chip.sram.size=68KiB"}).verified());
  CHECK_THROWS_AS(run_pinned({"chip.sram.size=67KiB"}), FitError);
}

TEST_CASE("a DRAM that is too small is refused with the size that fits") {
  const Settings settings{"chip.sram.size=32KiB", "chip.dram.size=16KiB"};
  CHECK_THROWS_WITH(run_pinned(settings), Contains("of DRAM") && Contains("chip.dram.size="));
}

TEST_CASE("a DRAM too small to use does not spoil a plan that needs none") {
  const Settings settings{"chips=1", "chip.sram.size=300KiB", "chip.dram.size=1KiB"};
  CHECK(run(small_system(settings), model_of(kTwoDenseLayers), {}).chips[0].dram_bytes == 0);
}

TEST_CASE("the SRAM's peak counts only the staging buffers in use") {
  const Result result = run_pinned({"chip.dram.size=1GiB", "mapping.resident_weights=false"});
  // Two tensors, and the weights of this inference and the next.
  CHECK(result.chips[0].sram_peak_bytes <= 2 * 65'536 + 2 * 256 * (256 + 9));
}

TEST_CASE("an SRAM can be used to its last byte") {
  // 5,756 x (104 + 32) bytes in and out, and 32 x (104 + 9) of weights and records, are 768 KiB.
  const Result result = run_dense(5'756, 104, 32, {"chip.sram.size=768KiB"});
  CHECK(result.chips[0].sram_peak_bytes == 768 * kKiB);
}

TEST_CASE("one chip never waits for a link") {
  const Result result = run(small_system({"chips=1"}), model_of(kTwoDenseLayers), {});
  CHECK(result.links.empty());
  for (const CycleClass kind :
       {CycleClass::LinkIn, CycleClass::LinkOut, CycleClass::Upstream, CycleClass::Downstream}) {
    CHECK(result.chips[0].cycles[kind] == 0);
  }
}

TEST_CASE("utilisation counts needed MACs and not busy cycles") {
  CHECK(run_dense(1, 1, 1).macs == 1);
  const Result thin = run_dense(12'544, 27, 32, {"chips=1"});
  CHECK(thin.macs == 10'838'016);
  CHECK(thin.chips[0].cycles[CycleClass::Mac] == kInferences * 12'544);
  CHECK(thin.mac_utilization <= 27.0 / 32);

  const Result vector = run_dense(1, 768, 256, {"chips=1"});
  CHECK(vector.macs == 196'608);
  CHECK(vector.layers[0].mac_utilization == Approx(1.0 / 32).epsilon(0.02));
  CHECK(vector.bottleneck.kind == "sram");
  const Result matrix = run_dense(256, 768, 256, {"chips=1"});
  CHECK(matrix.macs == 50'331'648);
  CHECK(matrix.mac_utilization > 0.97);
}

TEST_CASE("slow DRAM and a slow host link and a slow port each take the blame") {
  const Result dram = run_dense(
      64, 768, 256, {"chips=1", "chip.dram.bandwidth=1GB/s", "mapping.resident_weights=false"});
  CHECK(dram.bottleneck.kind == "dram");
  CHECK(dram.chips[0].dram_bytes == kInferences * 256 * (768 + 9));
  CHECK(2 * dram.chips[0].cycles[CycleClass::Dram] > dram.total_cycles);
  CHECK(run_dense(256, 256, 32, {"host_link.width=1"}).bottleneck.kind == "host");
  CHECK(run_dense(256, 256, 32, {"chip.exchange.bandwidth=1GB/s"}).bottleneck.kind == "exchange");
}

TEST_CASE("a long latency takes the blame though nothing is busy") {
  const auto blame = [](Settings settings) {
    settings.insert(settings.end(), {"link.credits=65536", "host_link.credits=65536"});
    const Bottleneck bottleneck = run_pinned(settings).bottleneck;
    CHECK_THAT(bottleneck.text, Contains("waiting for") && !Contains("credits"));
    return bottleneck.kind;
  };
  CHECK(blame({"link.latency=10us"}) == "link");
  CHECK(blame({"host_link.latency=10us"}) == "host");
  CHECK(blame({"chip.exchange.latency=10us"}) == "exchange");
  CHECK(blame({"chip.dram.latency=10us", "mapping.resident_weights=false"}) == "dram");

  const Model pool = model_of("input: [64, 64, 8]\nlayers: [{op: maxpool, kernel: 3}]");
  CHECK(run(small_system({"host_link.latency=100us", "host_link.credits=65536"}), pool, {})
            .bottleneck.kind == "host");
}

TEST_CASE("a link with a long latency streams a large tensor at its full rate") {
  const Model model =
      model_of("input: [1, 1000000]\nlayers: [{name: a, op: flatten}, {op: flatten}]");
  const Settings settings{"mapping.cuts=[a]", "link.latency=5us", "link.credits=4096",
                          "link.width=8"};
  CHECK(run(edge_with(settings), model, {}).links[0].utilization > 0.97);
}

TEST_CASE("an inference ends only when its unread bytes have arrived too") {
  const Model model = model_of(R"(
input: [64, 64, 8]
layers:
  - {name: all, op: conv, out: 32, kernel: 1}
  - {name: corner, op: conv, out: 4, kernel: 1, stride: 64}
)");
  const Result result =
      run(small_system({"mapping.cuts=[all]", "link.width=1"}), model, {.inferences = 1});
  CHECK(result.total_cycles > 131'072);
  CHECK(result.links[0].utilization <= 1);
}

TEST_CASE("a fast chip waits for room on a slow one and a slow one starves the next") {
  const Model model = model_of(R"(
input: [256, 64]
layers:
  - {name: quick, op: dense, out: 64}
  - {name: wide, op: dense, out: 1024}
  - {name: slow, op: dense, out: 32}
  - {name: last, op: dense, out: 4}
)");
  const Result result = run(small_system({"chips=3", "link.width=64", "mapping.cuts=[quick,slow]"}),
                            model, {.inferences = 12});
  CHECK(2 * result.chips[0].cycles[CycleClass::Downstream] > result.total_cycles);
  CHECK(result.chips[2].cycles[CycleClass::Upstream] > result.chips[2].cycles[CycleClass::LinkIn]);
  CHECK_THAT(result.bottleneck.text, Contains("chip 1"));
}

TEST_CASE("a tensor crosses a link once however many layers read it") {
  const Model model = model_of(R"(
input: [10, 100]
layers:
  - {name: shared, op: dense, out: 100}
  - {name: left, op: dense, out: 7}
  - {name: right, op: dense, out: 9, from: shared}
)");
  const int width = GENERATE(3, 24, 1024);
  const Result result =
      run(small_system({"mapping.cuts=[shared]", fmt::format("link.width={}", width)}), model, {});
  CHECK(result.links[0].payload_bytes == kInferences * 1000);
  CHECK(result.links[1].payload_bytes == 0);
}

TEST_CASE("a chip relays a skip connection or forwards it if it has no room") {
  const Model model = model_of(R"(
input: [512, 8]
layers:
  - {name: skip, op: dense, out: 64}
  - {name: narrow, op: dense, out: 2}
  - {name: wide, op: dense, out: 96}
  - {name: thin, op: dense, out: 2}
  - {name: back, op: dense, out: 2, from: skip}
  - {name: sum, op: add, from: [thin, back]}
)");
  const auto run_with = [&](const std::string& sram) {
    return run(small_system({"chips=3", "mapping.cuts=[narrow,thin]", sram}), model, {});
  };
  const Result relayed = run_with("chip.sram.size=1MiB");
  const Result forwarded = run_with("chip.sram.size=36KiB");
  CHECK(relayed.chips[1].sram_peak.activations > 32 * kKiB);
  CHECK(forwarded.chips[1].sram_peak.activations < 32 * kKiB);
  for (const Result& result : {relayed, forwarded}) {
    CHECK(result.links[0].payload_bytes == kInferences * 512 * 66);
    CHECK(result.links[2].payload_bytes == kInferences * 512 * 66);
  }
}

TEST_CASE("spare chips are idle") {
  const Result result = run_pinned({"chips=16"});
  REQUIRE(result.chips.size() == 16);
  CHECK(result.chips[1].layers == std::vector<std::string>{"second"});
  CHECK(result.chips[2].layers.empty());
  CHECK(result.chips[15].cycles[CycleClass::Idle] == result.total_cycles);
  CHECK(result.mac_utilization < 2.0 / 16);
}

TEST_CASE("a thin first layer fills the array") {
  const Model model =
      model_of("input: [64, 64, 3]\nlayers: [{op: conv, out: 64, kernel: 7, stride: 2, pad: 3}]");
  // 147 inputs take five tiles of 32, where a tile for each tap would take 49.
  CHECK(run(small_system({"chips=1"}), model, {}).chips[0].cycles[CycleClass::Mac] ==
        kInferences * 32 * 32 * 5 * 2);
}

}  // namespace
}  // namespace chiplane
