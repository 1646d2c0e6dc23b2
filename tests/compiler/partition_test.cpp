// The partitioner, held to a search of every way to cut.

#include "compiler/partition/partition.hpp"

#include <numeric>
#include <random>
#include <utility>

#include <catch2/catch.hpp>

#include "compiler/lower/lower.hpp"
#include "compiler/partition/stage_costs.hpp"
#include "support/scenario.hpp"

namespace chiplane {
namespace {

struct Outcome {
  double largest = 0;
  double sum = 0;
};

Outcome with_portion(const Pipelining& problem, Outcome outcome, const Portion& portion) {
  const double cost = problem.costs({&portion.first, 1}, portion.end, portion.units).front();
  return {std::max(outcome.largest, cost), outcome.sum + cost};
}

void try_every_way(const Pipelining& problem, std::size_t point, Count units, Outcome so_far,
                   std::vector<Outcome>& outcomes) {
  if (point + 1 == problem.points.size()) {
    outcomes.push_back(so_far);
  }
  for (std::size_t end = point + 1; end < problem.points.size(); ++end) {
    for (const Count size : problem.sizes) {
      if (size <= units) {
        const Portion portion{problem.points[point], problem.points[end], size};
        try_every_way(problem, end, units - size, with_portion(problem, so_far, portion), outcomes);
      }
    }
  }
}

void check_against_every_way(const Pipelining& problem) {
  std::vector<Outcome> outcomes;
  try_every_way(problem, 0, problem.units, {}, outcomes);
  const bool for_latency = problem.objective == Objective::Latency;
  const Outcome best = std::ranges::min(outcomes, {}, [&](const Outcome& outcome) {
    return std::pair(for_latency ? 0 : outcome.largest, outcome.sum);
  });

  const std::vector<Portion> portions = partition(problem);
  REQUIRE(portions.empty() == (best.sum == kUnfit));
  Outcome found;
  LayerId reached = problem.points.front();
  Count units = 0;
  for (const Portion& portion : portions) {
    CHECK(std::exchange(reached, portion.end) == portion.first);
    units += portion.units;
    found = with_portion(problem, found, portion);
  }
  if (!portions.empty()) {
    CHECK(reached == problem.points.back());
    CHECK(units <= problem.units);
    CHECK((for_latency || found.largest == best.largest));
    CHECK((found.sum == Approx(best.sum) || !(for_latency || problem.uses_spare_units)));
  }
}

std::vector<LayerId> points_from(LayerId first, LayerId last) {
  std::vector<LayerId> points(last - first + 1);
  std::iota(points.begin(), points.end(), first);
  return points;
}

TEST_CASE("the partitioner finds the best cuts for any costs") {
  std::mt19937 random(GENERATE(range(0, 150)));
  std::map<std::tuple<LayerId, LayerId, Count>, double> drawn;
  check_against_every_way(
      {.points = points_from(0, 1 + random() % 7),
       .units = static_cast<Count>(1 + random() % 6),
       .sizes = {1, 2, 4},
       .objective = random() % 3 == 0 ? Objective::Latency : Objective::Interval,
       .uses_spare_units = random() % 2 == 0,
       .costs = [&](std::span<const LayerId> firsts, LayerId end, Count size) {
         std::vector<double> costs;
         for (const LayerId first : firsts) {
           const double cost = random() % 4 == 0 ? kUnfit : static_cast<double>(1 + random() % 20);
           costs.push_back(drawn.try_emplace({first, end, size}, cost).first->second);
         }
         return costs;
       }});
}

TEST_CASE("the partitioner finds the best cuts of a network with skips") {
  const std::string objective = GENERATE("interval", "latency");
  const SystemSpec system =
      edge_with({"mapping.objective=" + objective, GENERATE("link.width=1", "link.width=16"),
                 GENERATE("chip.sram.size=48KiB", "chip.sram.size=1MiB"),
                 GENERATE("chip.dram=none", "chip.dram.bandwidth=2GB/s")});
  const Graph graph = lower(model_of(kEveryOp), system.chip, false);
  Workshop workshop(graph, system);
  StageCosts costs(workshop, {});
  check_against_every_way({.points = points_from(1, graph.layers()),
                           .units = 4,
                           .sizes = {1, 2},
                           .objective = system.mapping.objective,
                           .costs = [&](std::span<const LayerId> firsts, LayerId end, Count size) {
                             return costs.ending_at(firsts, end, size, StageCosts::Unit::Chip);
                           }});
}

TEST_CASE("a unit that would not shorten the interval is left spare") {
  const auto slowest_layer = [](std::span<const LayerId> firsts, LayerId end, Count) {
    std::vector<double> costs;
    for (const LayerId first : firsts) {  // the first layer takes 10, and the others 1
      costs.push_back(static_cast<double>(end - first + (first == 0 ? 9 : 0)));
    }
    return costs;
  };
  CHECK(partition({.points = points_from(0, 5), .units = 4, .costs = slowest_layer}) ==
        std::vector<Portion>{{0, 1}, {1, 5}});
}

}  // namespace
}  // namespace chiplane
