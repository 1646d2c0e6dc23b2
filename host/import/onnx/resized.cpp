#include "import/onnx/resized.hpp"

#include <map>

#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

/// The last tensor that each node computes.
std::map<std::string_view, Ref> results_by_node(const Dataflow& flow) {
  std::map<std::string_view, Ref> results;
  for (const Tensor& tensor : flow.tensors()) {
    if (tensor.is_needed() && !tensor.operands.empty()) {
      results[tensor.origin->label] = &tensor;
    }
  }
  return results;
}

/// A resize still makes the old size, or a reshape takes the further elements for more samples.
bool is_stale(const Tensor& now, const Tensor& before, Count batch) {
  if (before.kind == Kind::Resize) {
    return now.dims == before.dims && now.operands.front()->dims != before.operands.front()->dims;
  }
  const auto has_batch = [&](const Tensor& x) { return x.rank() > 1 && x.dims[0] == batch; };
  return before.kind == Kind::Reshape && has_batch(before) && has_batch(*now.operands.front()) &&
         !has_batch(now);
}

}  // namespace

void check_resized(const Dataflow& flow, const Dataflow& original) {
  const auto earlier = results_by_node(original);
  const auto results = results_by_node(flow);
  for (const Tensor& now : flow.tensors()) {
    const std::string& label = now.origin->label;
    const bool is_comparable =
        earlier.contains(label) && results.contains(label) && results.at(label) == &now;
    if (is_comparable && is_stale(now, *earlier.at(label), flow.batch)) {
      refuse(
          "--set workload.input_size: {} is fixed for the file's own size, and would turn {} into "
          "{}; export the model at the size that you want",
          label, shown(now.operands.front()->dims), shown(now.dims));
    }
  }
}

}  // namespace chiplane::onnx_import
