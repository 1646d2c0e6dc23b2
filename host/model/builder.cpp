#include "model/builder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "model/checked.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

/// Settings that the op does not use go back to their defaults, which later passes rely on.
void clear_unused_settings(Layer& layer) {
  if (layer.op != Op::Conv && layer.op != Op::MaxPool && layer.op != Op::AvgPool) {
    layer.window = {};
  }
  if (layer.op != Op::Conv) {
    layer.groups = 1;
  }
  if (layer.op != Op::Upsample) {
    layer.scale = {};
  }
}

[[noreturn]] void blame(const std::string& layer, const InputError& error) {
  throw InputError(fmt::format("layer '{}': {}", layer, error.what()));
}

}  // namespace

ModelBuilder::ModelBuilder(std::string name, Shape input, Count batch)
    : model_{.name = std::move(name), .batch = batch} {
  append_one({.name = "input", .op = Op::Input, .shape = input});
}

LayerId ModelBuilder::append(Layer layer) {
  if (layer.name.empty()) {
    layer.name = unused_name(fmt::format("{}_{}", name_of(layer.op), model_.layers.size()));
  }
  if (layer.inputs.empty()) {
    layer.inputs = {last()};
  }
  clear_unused_settings(layer);
  const Count inputs = std::ssize(layer.inputs);
  if (layer.op == Op::Add && inputs > 2 && inputs <= kMaxInputs) {
    return append_add_chain(std::move(layer));
  }
  return append_one(std::move(layer));
}

void ModelBuilder::assume(std::string assumption) {
  if (std::ranges::find(model_.assumptions, assumption) == model_.assumptions.end()) {
    model_.assumptions.push_back(std::move(assumption));
  }
}

std::optional<LayerId> ModelBuilder::find(const std::string& name) const {
  const auto entry = ids_.find(name);
  return entry == ids_.end() ? std::nullopt : std::optional(entry->second);
}

LayerId ModelBuilder::append_one(Layer layer) {
  const LayerId id = model_.layers.size();
  try {
    check(layer);
    layer.shape = infer_shape(model_, layer);
    model_.layers.push_back(layer);
    if (model_.weights(id) > kMaxElements) {
      throw InputError(
          fmt::format("it has {} weights; a tensor has at most 2^40 elements", model_.weights(id)));
    }
    macs_ = checked_sum(macs_, model_.macs(id));
  } catch (const InputError& error) {
    model_.layers.resize(id);
    blame(layer.name, error);
  }
  ids_.emplace(std::move(layer.name), id);
  return id;
}

LayerId ModelBuilder::append_add_chain(Layer add) {
  const std::vector<LayerId> terms = add.inputs;
  // Checked ahead of the chain, so that a message names the user's layers and no partial sum.
  try {
    check(add);
    for (const LayerId term : terms) {
      infer_shape(model_, {.op = Op::Add, .inputs = {terms.front(), term}});
    }
  } catch (const InputError& error) {
    blame(add.name, error);
  }
  LayerId sum = terms.front();
  for (std::size_t i = 1; i + 1 < terms.size(); ++i) {
    sum = append_one({.name = unused_name(fmt::format("{}.partial{}", add.name, i)),
                      .op = Op::Add,
                      .inputs = {sum, terms[i]}});
  }
  assume(fmt::format("The add '{}' of {} inputs runs as a chain of {} two-input adds.", add.name,
                     terms.size(), terms.size() - 1));
  add.inputs = {sum, terms.back()};
  return append_one(std::move(add));
}

void ModelBuilder::check(const Layer& layer) const {
  if (std::ssize(model_.layers) > kMaxLayers) {
    throw InputError(fmt::format("a workload has at most {} layers", kMaxLayers));
  }
  if (layer.op == Op::Input && !model_.layers.empty()) {
    throw InputError("a workload has one input");
  }
  if (ids_.contains(layer.name)) {
    throw InputError("another layer has this name");
  }
  if (!(layer.leaky_slope >= 0 && layer.leaky_slope < 1)) {
    throw InputError(fmt::format("slope is {}; expected 0 up to but not 1", layer.leaky_slope));
  }
}

std::string ModelBuilder::unused_name(const std::string& wanted) const {
  std::string name = wanted;
  while (ids_.contains(name)) {
    name += '_';
  }
  return name;
}

}  // namespace chiplane
