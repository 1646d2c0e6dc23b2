#pragma once

#include "compiler/place/bands.hpp"
#include "compiler/tile/tile_choice.hpp"

namespace chiplane {

/// A graph and a system, and what planning has found out about them that any stage can use again.
class Workshop {
 public:
  /// What a sample of a run's schedule shows.
  struct Banding {
    std::vector<RowRing> rings;
    double lead = 1;
  };

  Workshop(const Graph& lowered, const SystemSpec& spec)
      : graph(lowered), system(spec), menus(spec) {}

  const Banding& banding(LayerId first, LayerId end, Count positions) {
    const auto [entry, is_new] = bandings_.try_emplace({first, end, positions});
    if (is_new) {
      BandSchedule schedule(graph, first, end, positions);
      schedule.sample();
      entry->second = {schedule.rings(), schedule.lead()};
    }
    return entry->second;
  }

  const Graph& graph;
  const SystemSpec& system;
  TileMenus menus;

 private:
  std::map<std::tuple<LayerId, LayerId, Count>, Banding> bandings_;
};

}  // namespace chiplane
