#include "import/workload.hpp"

#include "config/document.hpp"
#include "import/workload_options.hpp"
#include "import/yaml_graph.hpp"
#include "spec/error.hpp"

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

ModelBuilder start_model(const Field& root, const std::string& default_name,
                         const WorkloadOptions& options) {
  const auto name_field = root.find("name");
  const auto batch_field = root.find("batch");
  const std::string name = name_field ? name_field->name() : default_name;
  const Count batch = batch_field ? batch_field->integer(1, kMaxBatch) : 1;
  const Field input = root.at("input");
  const Shape shape = read_input(input, options.input_size);
  try {
    return {name, shape, options.batch.value_or(batch)};
  } catch (const InputError& error) {
    config::refuse_at(input.place(), error.what());
  }
}

}  // namespace

Model load_workload(const std::string& file_or_preset, const std::vector<Override>& overrides) {
  const WorkloadOptions options = read_workload_options(overrides);
  const config::Document document = config::open_document("workload", file_or_preset);
  const Field root(document.root);
  root.allow_keys(config::with_document_keys({"name", "input", "batch", "blocks", "layers"}));

  const std::string stem = document.file ? document.file->stem().string() : file_or_preset;
  ModelBuilder builder = start_model(root, config::printable(stem), options);
  builder.assume("Weights and inputs are generated from the seed, as 8-bit values.");
  append_yaml_layers(root, builder);
  return builder.model();
}

}  // namespace chiplane
