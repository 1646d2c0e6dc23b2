#include "import/onnx/dimensions.hpp"

#include <algorithm>
#include <cctype>

#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

using onnx::ValueInfoProto;

const auto& declared_dims(const ValueInfoProto& tensor) {
  return tensor.type().tensor_type().shape().dim();
}

/// Exporters also write an unknown size as 0 or -1.
bool is_fixed(const ValueInfoProto& tensor, int axis) {
  return declared_dims(tensor)[axis].dim_value() > 0;
}

std::string place_of(const ValueInfoProto& tensor, int axis) {
  return fmt::format("{}.{}", tensor.name(), axis);
}

std::string dimension_name(const ValueInfoProto& tensor, int axis) {
  const std::string& name = declared_dims(tensor)[axis].dim_param();
  return name.empty() || name == "?" || name == "None" ? place_of(tensor, axis) : name;
}

bool mentions(std::string name, std::initializer_list<std::string_view> words) {
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return std::ranges::any_of(words,
                             [&](auto word) { return name.find(word) != std::string::npos; });
}

/// A batch is called one, or else comes first and is not called a length.
bool is_batch(const ValueInfoProto& input, int axis) {
  const std::string& name = declared_dims(input)[axis].dim_param();
  return !is_fixed(input, axis) &&
         (mentions(name, {"batch"}) ||
          (axis == 0 && declared_dims(input).size() > 1 &&
           !mentions(name, {"seq", "len", "tok", "time", "frame", "height", "width", "num_"})));
}

/// Channels come last only if that axis is the one with a small, fixed size.
int height_axis(const ValueInfoProto& image) {
  const auto& dims = declared_dims(image);
  const bool is_last =
      is_fixed(image, 3) &&
      (!is_fixed(image, 1) || (dims[3].dim_value() <= 4 && dims[1].dim_value() > 4));
  return is_last ? 1 : 2;
}

}  // namespace

Dimensions::Dimensions(const onnx::GraphProto& graph, const Declarations& inputs,
                       const WorkloadOptions& options, Dataflow& flow)
    : sizes_(options.dims) {
  check_names(graph);
  if (options.input_size) {
    apply_image_size(inputs, *options.input_size);
  } else {
    for (const auto* list : {&graph.output(), &graph.value_info()}) {
      for (const ValueInfoProto& tensor : *list) {
        if (tensor.type().tensor_type().has_shape()) {
          declarations_.emplace(tensor.name(), &tensor);
        }
      }
    }
  }
  assume_batch(inputs, options, flow);
}

void Dimensions::check_names(const onnx::GraphProto& graph) const {
  std::set<std::string> names;
  Allowance work(kMaxWork, "bytes in the names of its dimensions");
  for (const auto* list : {&graph.input(), &graph.output(), &graph.value_info()}) {
    for (const ValueInfoProto& tensor : *list) {
      check_dims(Dims(declared_dims(tensor).size()));
      for (int axis = 0; axis < declared_dims(tensor).size() && !sizes_.empty(); ++axis) {
        if (!is_fixed(tensor, axis)) {
          work.spend(std::ssize(*names.insert(dimension_name(tensor, axis)).first));
        }
      }
    }
  }
  for (const auto& [name, size] : sizes_) {
    if (!names.contains(name)) {
      refuse("--set workload.dims: the model has no symbolic dimension {}{}", quote(name),
             config::suggestion(name, {names.begin(), names.end()}));
    }
  }
}

void Dimensions::apply_image_size(const Declarations& inputs, Pair size) {
  const auto image =
      std::ranges::find(inputs, 4, [](auto* input) { return declared_dims(*input).size(); });
  if (image == inputs.end()) {
    refuse("--set workload.input_size: the model has no image input, of four axes");
  }
  const int height = height_axis(**image);
  for (const auto& [axis, wanted] : {std::pair{height, size.y}, std::pair{height + 1, size.x}}) {
    const std::string name = dimension_name(**image, axis);
    if (sizes_.try_emplace(name, wanted).first->second != wanted) {
      refuse("--set workload.input_size: it makes {} {}, but that is already {}", quote(name),
             wanted, sizes_[name]);
    }
  }
}

void Dimensions::assume_batch(const Declarations& inputs, const WorkloadOptions& options,
                              Dataflow& flow) {
  std::set<std::string> others;
  for (const auto* input : inputs) {
    for (int axis = 0; axis < declared_dims(*input).size(); ++axis) {
      if (!is_batch(*input, axis)) {
        others.insert(dimension_name(*input, axis));
      }
    }
  }
  std::vector<std::string> assumed;
  for (const auto* input : inputs) {
    for (int axis = 0; axis < declared_dims(*input).size(); ++axis) {
      const std::string name = dimension_name(*input, axis);
      if (!others.contains(name) && sizes_.emplace(name, 1).second) {
        assumed.push_back(quote(name));
      }
    }
  }
  if (!assumed.empty()) {
    flow.assume(fmt::format("The batch is symbolic ({}), and is {}.", some_of(assumed),
                            options.batch ? "workload.batch" : "taken as 1"));
  }

  // The first of two axes may as well count the rows of one sample.
  std::set<Count> firsts;
  bool counts_samples = false;
  for (const auto* input : inputs) {
    if (const int rank = declared_dims(*input).size(); rank > 1) {
      firsts.insert(size_of(*input, 0).value_or(1));
      counts_samples = counts_samples || rank > 2 || is_batch(*input, 0);
    }
  }
  if (counts_samples && firsts.size() == 1) {
    flow.batch = std::max<Count>(*firsts.begin(), 1);
  }
}

std::optional<Count> Dimensions::size_of(const ValueInfoProto& tensor, int axis) const {
  if (const auto set = sizes_.find(dimension_name(tensor, axis)); set != sizes_.end()) {
    return set->second;
  }
  return is_fixed(tensor, axis) ? std::optional(declared_dims(tensor)[axis].dim_value())
                                : std::nullopt;
}

void Dimensions::require_sizes(const Declarations& tensors) const {
  std::set<std::string> lacking;
  std::vector<std::string> names;
  std::string hints;
  for (const auto* tensor : tensors) {
    if (!tensor->type().tensor_type().has_shape()) {
      refuse("the input {} is not a tensor with a declared shape", quote(tensor->name()));
    }
    for (int axis = 0; axis < declared_dims(*tensor).size(); ++axis) {
      const std::string name = dimension_name(*tensor, axis);
      if (!size_of(*tensor, axis) && std::ssize(names) < kMaxRank && lacking.insert(name).second) {
        names.push_back(
            fmt::format("{} (axis {} of {})", quote(name), axis, quote(tensor->name())));
        hints += ' ' + setting_hint("dims." + name, "N");
      }
    }
  }
  if (!names.empty()) {
    refuse("no size is known for {}; give{}", some_of(names, kMaxRank), hints);
  }
}

Dims Dimensions::of(const ValueInfoProto& tensor) const {
  require_sizes({&tensor});
  Dims dims;
  for (int axis = 0; axis < declared_dims(tensor).size(); ++axis) {
    dims.push_back(size_of(tensor, axis).value_or(0));
  }
  return dims;
}

const ValueInfoProto* Dimensions::declaration(std::string_view name) const {
  const auto found = declarations_.find(name);
  return found == declarations_.end() ? nullptr : found->second;
}

bool Dimensions::allows(std::string_view name, const Dims& dims) const {
  const ValueInfoProto* tensor = declaration(name);
  return tensor == nullptr || declared_dims(*tensor).empty() ||
         std::ranges::equal(declared_dims(*tensor), dims, [](const auto& declared, Count size) {
           return declared.dim_value() <= 0 || declared.dim_value() == size;
         });
}

}  // namespace chiplane::onnx_import
