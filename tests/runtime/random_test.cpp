#include <catch2/catch.hpp>

#include "report/json.hpp"
#include "runtime/random_pair.hpp"

namespace chiplane {
namespace {

TEST_CASE("random networks verify on random systems") {
  const auto pair = RandomPair::network(GENERATE(range(0, random_cases(200))));
  INFO(pair.description);

  const Result result = pair.run_under(Engine::Rtl);
  CHECK(result.verified());
  CHECK(result.mac_utilization <= 1);
  for (const ChipResult& chip : result.chips) {
    CHECK(chip.cycles.total() == result.total_cycles);
    CHECK(chip.sram_peak_bytes <= result.system.chip.sram.size);
  }
  for (const LinkResult& link : result.links) {
    CHECK(link.utilization <= 1);
  }
}

TEST_CASE("stepping one cycle at a time gives the same JSON as running ahead") {
  const Engine engine = GENERATE(Engine::Rtl, Engine::Fast);
  auto pair = RandomPair::network(1'000'000 + GENERATE(range(0, random_cases(40))));
  INFO(pair.description);

  const Result ahead = pair.run_under(engine);
  pair.options.control.lockstep = true;
  CHECK(json_report(pair.run_under(engine)) == json_report(ahead));
}

}  // namespace
}  // namespace chiplane
