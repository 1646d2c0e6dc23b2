#include "import/yaml_workload.hpp"

#include <utility>

#include "config/document.hpp"
#include "import/yaml_graph.hpp"

namespace chiplane {
namespace {

using config::Field;

Shape read_input(const Field& input, const std::optional<Pair>& size) {
  const auto items = input.items();
  if (items.size() != 2 && items.size() != 3) {
    input.expected("[height, width, channels] or [rows, features]");
  }
  const bool is_image = items.size() == 3;
  const Shape shape{items.front().integer(1, kMaxDimension),
                    is_image ? items[1].integer(1, kMaxDimension) : 1,
                    items.back().integer(1, kMaxDimension)};
  if (size && !is_image) {
    input.refuse("found [rows, features]; workload.input_size needs [height, width, channels]");
  }
  return size ? Shape{size->y, size->x, shape.channels} : shape;
}

}  // namespace

Model read_yaml_workload(const TextWorkload& file, const WorkloadOptions& options) {
  const config::YamlNode document = config::parse_document("workload", file.text, file.source);
  const Field root(document);
  root.allow_keys(config::with_document_keys({"name", "input", "batch", "blocks", "layers"}));
  refuse_onnx_options(options);

  const auto name = root.find("name");
  const auto batch = root.find("batch");
  ModelBuilder builder =
      TextWorkload::start(name ? name->name() : file.name,
                          options.batch.value_or(batch ? batch->integer(1, kMaxBatch) : 1));
  const Field input = root.at("input");
  append_at(input.place(), builder,
            {.name = "input", .op = Op::Input, .shape = read_input(input, options.input_size)});
  append_yaml_layers(root, builder);
  return file.finish(std::move(builder));
}

}  // namespace chiplane
