#include "core/fast/schedule.hpp"

namespace chiplane::fast {

void Schedule::end_round() {
  const auto cycles_from = [](const std::vector<Burst>& bursts, std::size_t first) {
    double cycles = 0;
    for (const Burst& burst : std::span(bursts).subspan(first)) {
      cycles += burst.cycles;
    }
    return cycles;
  };
  const Round last = rounds.empty() ? Round{} : rounds.back();
  rounds.push_back({loads.size(), stream.size(),
                    last.least_until + std::max(cycles_from(loads, last.loads_end),
                                                cycles_from(stream, last.stream_end))});
}

void Schedule::clear() {
  loads.clear();
  stream.clear();
  rounds.clear();
}

}  // namespace chiplane::fast
