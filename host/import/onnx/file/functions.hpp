#pragma once

#include <list>
#include <map>
#include <tuple>

#include <onnx/onnx_pb.h>

namespace chiplane::onnx_import {

using Opsets = google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>;

/// An operator that the model defines by a graph of others.
struct Function {
  const onnx::FunctionProto* proto;
  std::list<onnx::AttributeProto> defaults;
};

class Functions {
 public:
  explicit Functions(const onnx::ModelProto& model);

  /// The function that the node calls, or null.
  const Function* called_by(const onnx::NodeProto& node) const;

 private:
  using Key = std::tuple<std::string_view, std::string_view, std::string_view>;

  std::map<Key, Function> functions_;  // by domain, name and overload
};

bool is_standard_domain(std::string_view domain);
/// The version of the standard operators, or `otherwise`.
std::int64_t standard_version(const Opsets& opsets, std::int64_t otherwise);

}  // namespace chiplane::onnx_import
