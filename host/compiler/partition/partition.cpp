#include "compiler/partition/partition.hpp"

#include <algorithm>

namespace chiplane {
namespace {

/// A portion that fits, by its points.
struct Candidate {
  std::size_t first = 0;
  Count units = 1;
  double cost = 0;
};

using Candidates = std::vector<std::vector<Candidate>>;  // by the point at which they end

Candidates candidates_of(const Pipelining& problem) {
  Candidates all(problem.points.size());
  for (std::size_t end = 1; end < all.size(); ++end) {
    for (const Count size : problem.sizes) {
      const std::vector<double> costs =
          problem.costs(std::span(problem.points).first(end), problem.points[end], size);
      for (std::size_t first = 0; first < end; ++first) {
        if (costs[first] != kUnfit) {
          all[end].push_back({first, size, costs[first]});
        }
      }
    }
  }
  return all;
}

/// For each point and each number of units, the least that the layers before it cost on that many
/// or fewer.
using Table = std::vector<std::vector<double>>;

template <class Combine>
Table tabulate(const Candidates& candidates, Count units, Combine combine) {
  Table table(candidates.size(), std::vector<double>(units + 1, kUnfit));
  std::ranges::fill(table.front(), 0);
  for (std::size_t end = 1; end < candidates.size(); ++end) {
    std::vector<double>& best = table[end];
    for (const Candidate& last : candidates[end]) {
      const std::vector<double>& before = table[last.first];
      // More units never cost more, so once they have beaten this portion alone, they always will.
      for (Count used = last.units; used <= units && last.cost < best[used]; ++used) {
        best[used] = std::min(best[used], combine(before[used - last.units], last.cost));
      }
    }
  }
  return table;
}

/// The fewest units that do as well as all.
Count units_needed(const std::vector<double>& costs) {
  return std::ranges::find(costs, costs.back()) - costs.begin();
}

}  // namespace

std::vector<Portion> partition(const Pipelining& problem) {
  Candidates candidates = candidates_of(problem);
  Count units = problem.units;
  if (problem.objective == Objective::Interval) {
    const std::vector<double> intervals =
        tabulate(candidates, units, [](double a, double b) { return std::max(a, b); }).back();
    for (std::vector<Candidate>& ending : candidates) {
      std::erase_if(ending, [&](const Candidate& one) { return one.cost > intervals.back(); });
    }
    units = problem.uses_spare_units ? units : units_needed(intervals);
  }

  const Table sums = tabulate(candidates, units, std::plus<>());
  std::vector<Portion> portions;
  if (sums.back().back() == kUnfit) {
    return portions;
  }
  units = problem.uses_spare_units ? units : units_needed(sums.back());
  for (std::size_t end = candidates.size() - 1; end > 0;) {
    const Candidate last =
        *std::find_if(candidates[end].rbegin(), candidates[end].rend(), [&](const Candidate& one) {
          return one.units <= units &&
                 sums[one.first][units - one.units] + one.cost == sums[end][units];
        });
    portions.push_back({problem.points[last.first], problem.points[end], last.units});
    units -= last.units;
    end = last.first;
  }
  std::ranges::reverse(portions);
  return portions;
}

}  // namespace chiplane
