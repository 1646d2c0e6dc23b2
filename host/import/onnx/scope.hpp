#pragma once

#include <string>
#include <unordered_map>

#include "import/onnx/file/schedule.hpp"
#include "import/onnx/ops/call.hpp"

namespace chiplane::onnx_import {

/// The names that the nodes of a graph, a branch or one call of a function can see.
struct Scope {
  const Scope* outer = nullptr;  // a branch sees the graph around it
  const Call* caller = nullptr;  // whose attributes a function's nodes may refer to
  std::string prefix;            // of its layers' names
  Count opset = 1;
  int depth = 0;
  std::unordered_map<std::string_view, Ref> tensors;  // null for an input that a call leaves out
  std::unordered_map<std::string_view, const onnx::NodeProto*> withheld;

  void define(std::string_view name, Ref tensor);
  /// For an output that the node's handler does not give. It is refused only if it is read.
  void withhold(std::string_view name, const onnx::NodeProto& node) { withheld[name] = &node; }
  /// Null for the empty name, which stands for an input that is left out.
  Ref find(std::string_view name) const;
  /// Printable. Of a long name it keeps the end, which is what differs from its neighbours'.
  std::string layer_name(std::string_view name) const;
  /// A scope within this one that has no names of its own yet.
  Scope nested() const;
};

}  // namespace chiplane::onnx_import
