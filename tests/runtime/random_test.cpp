#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "report/json.hpp"
#include "runtime/random_case.hpp"
#include "runtime/run.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

struct Case {
  Model model;
  Settings settings;
  RunOptions options;
};

Case draw(std::uint64_t seed) {
  RandomCase random(seed);
  Case drawn{.model = random.network()};
  drawn.settings = random.system(drawn.model);
  drawn.options = {.inferences = random.between(1, 3), .seed = seed};
  return drawn;
}

/// Takes the advice of a does-not-fit message, which must then work.
Result run_with_room(Case& drawn) {
  try {
    return run(edge_with(drawn.settings), drawn.model, drawn.options);
  } catch (const FitError& error) {
    const std::string message = error.what();
    const std::size_t advice = message.find("chip.sram.size=");
    drawn.settings.push_back(message.substr(advice, message.find(';', advice) - advice));
  }
  return run(edge_with(drawn.settings), drawn.model, drawn.options);
}

/// `CHIPLANE_RANDOM_CASES` asks for a longer search than CI has time for.
int cases(int usual) {
  const char* wanted = std::getenv("CHIPLANE_RANDOM_CASES");
  return wanted == nullptr ? usual : std::atoi(wanted);
}

TEST_CASE("random networks verify on random systems") {
  const int seed = GENERATE(range(0, cases(200)));
  Case drawn = draw(seed);
  INFO(fmt::format("seed {}: --set {}", seed, fmt::join(drawn.settings, " --set ")));

  const Result result = run_with_room(drawn);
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
  const int seed = GENERATE(range(0, cases(40)));
  Case drawn = draw(1'000'000 + seed);
  INFO(fmt::format("seed {}: --set {}", seed, fmt::join(drawn.settings, " --set ")));

  const Result ahead = run_with_room(drawn);
  drawn.options.control.lockstep = true;
  CHECK(json_report(run_with_room(drawn)) == json_report(ahead));
}

}  // namespace
}  // namespace chiplane
