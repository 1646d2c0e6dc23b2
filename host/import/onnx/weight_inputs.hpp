#pragma once

#include <set>
#include <string_view>

#include <onnx/onnx_pb.h>

namespace chiplane::onnx_import {

using Declarations = std::vector<const onnx::ValueInfoProto*>;

/// Which of the graph's `inputs` are weights, as in a model that was exported without its data.
std::set<std::string_view> weights_among(const Declarations& inputs, const onnx::GraphProto& graph);

}  // namespace chiplane::onnx_import
