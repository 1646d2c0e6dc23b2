#include "import/onnx/unplaceable.hpp"

#include "import/onnx/ops/operators.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

constexpr std::size_t kMostNamed = 20;

using NodeList = std::vector<const onnx::NodeProto*>;

std::string mention_of(const NodeList& nodes) {
  const onnx::NodeProto& node = *nodes.front();
  return fmt::format("{}{} in node {}{}", quote(node.op_type()),
                     is_standard_domain(node.domain()) ? "" : " of domain " + quote(node.domain()),
                     quote(node_name(node)),
                     nodes.size() > 1 ? fmt::format(" (and {} more)", nodes.size() - 1) : "");
}

}  // namespace

void PlacementCheck::refuse_all() const {
  std::vector<std::string> mentions;
  std::string hints;
  for (const auto& [name, nodes] : found_) {
    if (nodes.front()->domain() == "com.microsoft.nchwc") {
      refuse(
          "{} is ONNX Runtime's blocked form for one processor, with padded channels; save the "
          "model at ORT_ENABLE_EXTENDED instead",
          mention_of(nodes));
    }
    mentions.push_back(mention_of(nodes));
    if (mentions.size() <= kMostNamed) {
      hints += ' ' + setting_hint(fmt::format("host_ops.{}", name), "TIME");
    }
  }
  refuse(
      "no layer computes the operator{} {}. To run {} on the host, give the time of one node, such "
      "as 200us:{}",
      found_.size() > 1 ? "s" : "", some_of(mentions, kMostNamed),
      found_.size() > 1 ? "them" : "it", hints);
}

void PlacementCheck::check(NodeList nodes) {
  bool has_unknown = false;
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    const onnx::NodeProto& node = *nodes[next];
    const Operator* op = find_operator(node.domain(), node.op_type());
    if (options_.host_ops.contains(node.op_type()) || is_branch(node)) {
      continue;
    }
    if (const Function* function = functions_.called_by(node)) {
      if (entered_.insert(function).second) {
        const auto& outputs = function->proto->output();
        const NodeList live =
            schedule(function->proto->node(), {outputs.begin(), outputs.end()}).live;
        nodes.insert(nodes.end(), live.begin(), live.end());
      }
    } else if (op == nullptr || op->is_host_only) {
      has_unknown = has_unknown || op == nullptr;
      found_[node.op_type()].push_back(&node);
    }
  }
  if (has_unknown) {
    refuse_all();
  }
}

bool is_branch(const onnx::NodeProto& node) {
  return node.op_type() == "If" && is_standard_domain(node.domain());
}

}  // namespace chiplane::onnx_import
