#pragma once

#include <map>
#include <set>

#include "import/onnx/file/functions.hpp"
#include "import/onnx/file/schedule.hpp"
#include "import/workload_options.hpp"

namespace chiplane::onnx_import {

/// Refuses, all at once, the operators among some nodes and the functions that they call which no
/// layer computes and the options do not send to the host.
class PlacementCheck {
 public:
  PlacementCheck(const Functions& functions, const WorkloadOptions& options)
      : functions_(functions), options_(options) {}

  /// An operator with a rule for its shapes passes for now, since it may only make a constant.
  void check(std::vector<const onnx::NodeProto*> nodes);
  [[noreturn]] void refuse_all() const;

 private:
  const Functions& functions_;
  const WorkloadOptions& options_;
  std::set<const Function*> entered_;
  std::map<std::string_view, std::vector<const onnx::NodeProto*>> found_;
};

bool is_branch(const onnx::NodeProto& node);

}  // namespace chiplane::onnx_import
