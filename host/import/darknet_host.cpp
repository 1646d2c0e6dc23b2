#include "import/darknet_layers.hpp"

namespace chiplane::darknet {
namespace {

Shape shape_on_host(Section& section, const Shape& input) {
  if (config::is_one_of(section.type(), {"rnn", "gru", "lstm"})) {
    return {.channels = section.at("output").integer(1, kMaxDimension)};
  }
  if (is_implicit(section.type())) {
    return {section.count("atoms", 1, 1, kMaxDimension), 1,
            section.at("filters").integer(1, kMaxDimension)};
  }
  if (!config::is_one_of(section.type(), {"crnn", "conv_lstm"})) {
    section.remark(
        "An unknown section is taken to read the layer before it, and to keep its shape");
    return input;
  }
  // The original lineage has `output_filters`, and always keeps the image's size.
  if (const auto filters = section.find("output_filters")) {
    return {input.height, input.width, filters->integer(1, kMaxDimension)};
  }
  const Count size = section.count("size", 3, 1, kMaxWindow);
  const Count stride = section.count("stride", 1, 1, kMaxWindow);
  const Count padding = section.count("padding", 0, 0, kMaxWindow);
  const Count pad = section.flag("pad") ? size / 2 : padding;
  const auto slide = [&](Count positions) {
    return (positions + 2 * pad - size + stride) / stride;
  };
  return {slide(input.height), slide(input.width), section.at("output").integer(1, kMaxDimension)};
}

}  // namespace

bool is_implicit(std::string_view type) {
  return config::is_one_of(type, {"implicit", "implicit_add", "implicit_mul"});
}

Tensor detector(Section& section, Network& network) {
  section.remark(
      "Decoding boxes is left to the host and is not timed; the outputs are what these read");
  section.list_other_keys("Settings for decoding and training are ignored");
  if (network.previous().id == kInput) {
    section.refuse("it would read the image itself; expected a layer before it");
  }
  network.builder().mark_output(network.previous().id);
  return {network.absorb(section, "output for").id, network.previous().shape, true};
}

Tensor training_only(Section& section, Network& network) {
  section.list_other_keys(kTrainingSettings);
  return network.absorb(section, "dropped");
}

Tensor on_host(Section& section, Network& network, Seconds time) {
  const Shape shape = shape_on_host(section, network.previous().shape);
  section.list_other_keys(
      "The MACs and weights of what the host runs are not counted, so these keys are ignored");
  return network.append(section,
                        {.op = Op::Host,
                         .shape = shape,
                         .function = config::printable(section.type()),
                         .host_time = time},
                        {network.previous()});
}

}  // namespace chiplane::darknet
