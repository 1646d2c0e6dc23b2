#include "import/darknet_network.hpp"

#include <utility>

#include <fmt/core.h>

#include "import/text_workload.hpp"

namespace chiplane::darknet {

Network::Network(ModelBuilder& builder, std::set<Count> routed)
    : builder_(builder),
      routed_(std::move(routed)),
      outputs_{{kInput, builder.model().layers[kInput].shape, true}} {}

std::vector<Tensor> Network::referred_to(const config::Field& field) const {
  std::vector<Tensor> tensors;
  for (const Count offset : read_offsets(field)) {
    const Count section = offset < 0 ? index() + offset : offset;
    if (section < 0 || section >= index()) {
      field.refuse(
          fmt::format("found {}, which is layer {}; layer {} can read only those before it", offset,
                      section, index()));
    }
    tensors.push_back(outputs_[section + 1]);
    tensors.back().is_shared = true;
  }
  return tensors;
}

Tensor Network::append(const Section& section, Layer layer, const std::vector<Tensor>& inputs) {
  layer.name = fmt::format("{}{}{}", index(), layer.name.empty() ? "" : ".", layer.name);
  for (const Tensor& input : inputs) {
    layer.inputs.push_back(input.id);
    layer.views.push_back(input.shape);
  }
  const LayerId id = append_at(section.place(), builder_, std::move(layer));
  return {id, builder_.model().layers[id].shape};
}

Tensor Network::absorb(const Section& section, std::string_view how) {
  builder_.absorb(previous().id, fmt::format("{} [{}] {}", how, section.type(), index()));
  return {previous().id, previous().shape, !owns_previous()};
}

}  // namespace chiplane::darknet
