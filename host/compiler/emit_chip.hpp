#pragma once

#include "compiler/host_map.hpp"
#include "compiler/plan.hpp"

namespace chiplane {

/// The tensors that come from other chips and go to them.
struct Crossings {
  struct Arrival {
    LayerId tensor = 0;
    Count sender = 0;
  };

  std::vector<Arrival> arrivals;  // in the order in which their senders send them
  std::map<LayerId, Count> departures;
};

/// The program of one chip.
Program emit_chip(const Model& model, const Graph& graph, const ChipPlan& plan,
                  const Crossings& crossings, const HostMap& host, const SystemSpec& system);

}  // namespace chiplane
