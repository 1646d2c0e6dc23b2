#pragma once

#include <map>
#include <set>

#include "import/onnx/dimensions.hpp"
#include "import/onnx/file/functions.hpp"
#include "import/onnx/file/model_file.hpp"
#include "import/onnx/file/schedule.hpp"
#include "import/onnx/scope.hpp"
#include "import/onnx/unplaceable.hpp"

namespace chiplane::onnx_import {

/// Hands each live node to its operator, with functions expanded and constant branches taken.
class Interpreter {
 public:
  Interpreter(const ModelFile& file, const WorkloadOptions& options, const Dimensions& dimensions,
              Dataflow& flow);

  /// Refuses what no shape could mend: a cycle, or an unknown operator.
  void check(const onnx::GraphProto& graph);
  /// The graph's outputs. `scope` holds its inputs.
  Refs run_graph(const onnx::GraphProto& graph, Scope& scope);
  /// Refuses a host operator that no node had, and adds the assumptions about all that was run.
  /// The dataflow must be linked.
  void finish();

 private:
  const Schedule& schedule_of(const Nodes& nodes, const Names& outputs);
  Refs run_nodes(const Nodes& nodes, const Names& outputs, Scope& scope);
  void run_node(const onnx::NodeProto& node, Scope& scope);
  void run_operator(Call& call, const onnx::NodeProto& node);
  Refs run_function(const Function& function, Call& call, const Scope& scope, std::string prefix);
  Refs run_branch(const Call& call, const Scope& scope);

  const ModelFile& file_;
  const WorkloadOptions& options_;
  const Dimensions& dimensions_;
  Dataflow& flow_;
  Functions functions_;
  PlacementCheck placement_{functions_, options_};
  std::map<const Nodes*, Schedule> schedules_;
  std::set<std::string_view> seen_operators_;
  std::vector<std::string> dead_;
  Count constant_nodes_ = 0;
  Allowance nodes_{kMaxNodes, "nodes, with its functions expanded"};
  Allowance work_{kMaxWork, "bytes of nodes, with its functions expanded"};
};

}  // namespace chiplane::onnx_import
