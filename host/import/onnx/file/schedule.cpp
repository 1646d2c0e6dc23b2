#include "import/onnx/file/schedule.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <unordered_set>

#include "import/onnx/limits.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

using Producers = std::unordered_map<std::string_view, int>;
/// For each node, some others.
using Edges = std::vector<std::vector<int>>;

void append_outer_reads(const onnx::GraphProto& graph, Names& reads) {
  std::unordered_set<std::string_view> own;
  Names all = outputs_of(graph);
  for (const auto& input : graph.input()) {
    own.insert(input.name());
  }
  for (const auto& tensor : graph.initializer()) {
    own.insert(tensor.name());
  }
  for (const auto& node : graph.node()) {
    own.insert(node.output().begin(), node.output().end());
    std::ranges::copy(reads_of(node), std::back_inserter(all));
  }
  std::ranges::copy_if(all, std::back_inserter(reads),
                       [&](std::string_view name) { return own.insert(name).second; });
}

Producers producers_of(const Nodes& nodes) {
  Producers producers;
  for (int n = 0; n < nodes.size(); ++n) {
    for (const std::string& name : nodes[n].output()) {
      if (!name.empty() && !producers.emplace(name, n).second) {
        refuse("both {} and {} produce {}", node_label(nodes[producers.at(name)]),
               node_label(nodes[n]), quote(name));
      }
    }
  }
  return producers;
}

std::vector<int> producers_among(const Producers& producers, const Names& names) {
  std::vector<int> found;
  for (const std::string_view name : names) {
    if (const auto producer = producers.find(name); producer != producers.end()) {
      found.push_back(producer->second);
    }
  }
  return found;
}

/// Each node that still waits has a source that does, so going back along those ends in a cycle.
int node_on_cycle(const Edges& sources, const std::vector<std::size_t>& awaited) {
  const auto waits = [&](int n) { return awaited[n] > 0; };
  int node = 0;
  while (!waits(node)) {
    ++node;
  }
  for (std::vector<bool> seen(sources.size()); !seen[node];) {
    seen[node] = true;
    node = *std::ranges::find_if(sources[node], waits);
  }
  return node;
}

std::vector<int> sorted_nodes(const Nodes& nodes, const Edges& sources) {
  Edges readers(sources.size());
  std::vector<std::size_t> awaited;
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  for (int n = 0; n < nodes.size(); ++n) {
    awaited.push_back(sources[n].size());
    for (const int source : sources[n]) {
      readers[source].push_back(n);
    }
    if (sources[n].empty()) {
      ready.push(n);
    }
  }
  std::vector<int> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const int reader : readers[order.back()]) {
      if (--awaited[reader] == 0) {
        ready.push(reader);
      }
    }
  }
  if (order.size() < sources.size()) {
    refuse("the graph has a cycle: {} depends on its own output",
           node_label(nodes[node_on_cycle(sources, awaited)]));
  }
  return order;
}

}  // namespace

Schedule schedule(const Nodes& nodes, const Names& outputs) {
  Allowance(kMaxNodes, "nodes").spend(nodes.size());
  const Producers producers = producers_of(nodes);
  Edges sources;
  for (const auto& node : nodes) {
    sources.push_back(producers_among(producers, reads_of(node)));
  }
  const std::vector<int> order = sorted_nodes(nodes, sources);

  std::vector<bool> is_live(order.size());
  const auto need = [&](const std::vector<int>& needed) {
    for (const int n : needed) {
      is_live[n] = true;
    }
  };
  need(producers_among(producers, outputs));
  for (std::size_t i = order.size(); i-- > 0;) {
    if (is_live[order[i]]) {
      need(sources[order[i]]);
    }
  }
  Schedule result;
  for (const int n : order) {
    (is_live[n] ? result.live : result.dead).push_back(&nodes[n]);
  }
  return result;
}

Names reads_of(const onnx::NodeProto& node) {
  Names reads(node.input().begin(), node.input().end());
  for (const auto& attribute : node.attribute()) {
    if (attribute.has_g()) {
      append_outer_reads(attribute.g(), reads);
    }
  }
  return reads;
}

Names outputs_of(const onnx::GraphProto& graph) {
  Names names;
  for (const auto& output : graph.output()) {
    names.emplace_back(output.name());
  }
  return names;
}

std::string_view node_name(const onnx::NodeProto& node) {
  return node.name().empty() && !node.output().empty() ? node.output(0) : node.name();
}

std::string node_label(const onnx::NodeProto& node) {
  constexpr std::size_t kLongestOperator = 100;
  return printable(std::string_view(node.op_type()).substr(0, kLongestOperator)) + ' ' +
         quote(node_name(node));
}

}  // namespace chiplane::onnx_import
