#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <onnx/onnx_pb.h>

namespace chiplane::onnx_import {

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;
using Names = std::vector<std::string_view>;

struct Schedule {
  std::vector<const onnx::NodeProto*> live;  // each after those that it reads
  std::vector<const onnx::NodeProto*> dead;  // no output depends on them
};

/// Keeps the file's order as far as it is valid. Refuses a cycle.
Schedule schedule(const Nodes& nodes, const Names& outputs);

/// The node's inputs, and what its subgraphs read from around them.
Names reads_of(const onnx::NodeProto& node);
Names outputs_of(const onnx::GraphProto& graph);

/// The node's own name, or else that of its first output.
std::string_view node_name(const onnx::NodeProto& node);
/// "Conv 'stem'"
std::string node_label(const onnx::NodeProto& node);

}  // namespace chiplane::onnx_import
