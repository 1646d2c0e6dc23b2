#include <fmt/core.h>

#include "config/message.hpp"
#include "report/figures.hpp"
#include "report/text.hpp"
#include "report/typeset.hpp"

namespace chiplane {
namespace {

/// Blank for a layer that reads only the one before it, as in a workload file.
std::string sources_of(const Model& model, LayerId id) {
  const std::vector<LayerId>& inputs = model.layers[id].inputs;
  if (inputs.size() == 1 && inputs.front() + 1 == id) {
    return "";
  }
  std::string names;
  for (const LayerId input : inputs) {
    names += (names.empty() ? "" : ", ") + model.layers[input].name;
  }
  return names;
}

/// Names are never shortened here: this is where a user looks them up for `mapping.cuts`.
std::string layers(const Model& model) {
  using enum Align;
  const auto unless_zero = [](Count value) { return value == 0 ? "-" : grouped(value); };
  Table table({Left, Left, Right, Right, Right, Right, Left});
  table.add({"layer", "op", "H x W x C", "MACs", "weights", "bytes out", "from"});
  for (LayerId id = 0; id < model.layers.size(); ++id) {
    const Layer& layer = model.layers[id];
    table.add({layer.name, std::string(name_of(layer.op)),
               fmt::format("{}x{}x{}", layer.shape.height, layer.shape.width, layer.shape.channels),
               unless_zero(model.macs(id)), unless_zero(model.weights(id)),
               grouped(model.output_bytes(id)), sources_of(model, id)});
  }
  return table.text();
}

}  // namespace

std::string text_report(const Model& model) {
  std::string text =
      fmt::format("{}: {}, {}, {}, batch {}\n\n{}", config::printable(model.name),
                  counted(std::ssize(model.layers) - 1, "layer"), counted(model.macs(), "MAC"),
                  counted(model.weights(), "weight"), model.batch, layers(model));
  if (!model.assumptions.empty()) {
    text += "\nAssumptions\n";
  }
  for (const std::string& assumption : model.assumptions) {
    text += paragraph("  - ", assumption);
  }
  return text;
}

}  // namespace chiplane
