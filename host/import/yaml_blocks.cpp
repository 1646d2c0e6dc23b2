#include "import/yaml_blocks.hpp"

#include <fmt/core.h>

namespace chiplane {
namespace {

using config::Field;

constexpr std::size_t kMostBlocks = 1'000;
constexpr std::size_t kMostParameters = 32;

config::Words at_most(std::size_t most, const Field& map) {
  config::Words keys = map.keys();
  if (keys.size() > most) {
    map.refuse(fmt::format("found {}; expected at most {}", keys.size(), most));
  }
  return keys;
}

Field layers_of(const Field& definition) {
  definition.allow_keys({"params", "layers"});
  return definition.at("layers");
}

}  // namespace

LayerBlock::LayerBlock(const Field& definition) : layers_(layers_of(definition)) {
  const auto params = definition.find("params");
  if (!params) {
    return;
  }
  if (params->is_list() || params->is_scalar()) {
    params->expected("names with any defaults, in braces: {out, stride: 1}");
  }
  names_ = at_most(kMostParameters, *params);
  for (const std::string_view name : names_) {
    if (const Field value = params->at(name); !value.is_null()) {
      defaults_.emplace(name, value);
    }
  }
}

config::Parameters LayerBlock::bind(const Field& use, bool is_first) const {
  config::Parameters values = defaults_;
  const auto take = [&](std::string_view key) {
    if (const auto given = use.find(key)) {
      given->allow_keys(names_, config::Case::Kept);
      for (const std::string_view name : given->keys()) {
        values.insert_or_assign(std::string(name), given->at(name));
      }
    }
  };
  take("with");
  if (is_first) {
    take("first");
  }
  for (const std::string_view name : names_) {
    if (!values.contains(name)) {
      use.refuse(fmt::format("the parameter {} has no default; give it under 'with'",
                             config::quote(name)));
    }
  }
  return values;
}

LayerBlocks::LayerBlocks(const Field& root) {
  if (const auto blocks = root.find("blocks")) {
    names_ = at_most(kMostBlocks, *blocks);
    for (const std::string_view name : names_) {
      blocks_.emplace_back(blocks->at(name));
    }
  }
}

const LayerBlock& LayerBlocks::used_by(const Field& use) const {
  use.allow_keys({"name", "block", "from", "with", "first", "repeat", "when"});
  const Field name = use.at("block");
  if (blocks_.empty()) {
    name.expected("a block defined under 'blocks', and this file has none");
  }
  return blocks_[name.choice(names_, config::Case::Kept)];
}

}  // namespace chiplane
