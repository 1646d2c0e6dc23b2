#pragma once

#include "compiler/plan.hpp"
#include "spec/job.hpp"

namespace chiplane {

/// A tensor's way onto or off a chip.
struct Crossing {
  LayerId tensor = 0;
  Count peer = kHost;
  Bytes host_address = 0;  // in the first inference
  Bytes inference_step = 0;
};

struct Crossings {
  std::vector<Crossing> arrivals;  // in the order in which their senders send them
  std::map<LayerId, Crossing> departures;
};

/// The program of one chip.
Program emit_chip(const Model& model, const Graph& graph, const ChipPlan& plan,
                  const Crossings& crossings, const SystemSpec& system);

}  // namespace chiplane
