#pragma once

#include <map>

#include "compiler/emit/program_builder.hpp"
#include "compiler/lower/kernel.hpp"
#include "spec/job.hpp"

namespace chiplane {

/// Where everything lies in host memory. Inputs and outputs follow the model's order.
struct HostMap {
  HostLayout layout;
  std::vector<HostTask> tasks;
  std::map<LayerId, FarEnd> tensors;  // the network's inputs and outputs
  std::map<LayerId, FarEnd> scratch;  // of each host layer: its inputs, and then its output
};

HostMap map_host(const Model& model, const Graph& graph, Frequency clock, Count inferences);

}  // namespace chiplane
