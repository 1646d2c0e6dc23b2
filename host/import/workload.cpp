#include "import/workload.hpp"

#include "config/format.hpp"
#include "config/text_file.hpp"
#include "import/darknet.hpp"
#include "import/nearest_size.hpp"
#include "import/onnx/onnx.hpp"
#include "import/scalesim.hpp"
#include "import/yaml_workload.hpp"

namespace chiplane {
namespace {

using config::Source;
using config::TextFormat;

WorkloadReader reader_of(const Source& source) {
  if (is_onnx(source)) {
    return std::bind_front(read_onnx, std::cref(source));
  }
  const TextWorkload file{
      .source = source.name,
      .name = source.file ? config::printable(source.file->stem().string()) : source.name,
      .text = config::decode_text(source.bytes, source.name)};
  switch (config::format_of(file.text, source)) {
    case TextFormat::Yaml: return std::bind_front(read_yaml_workload, file);
    case TextFormat::ScaleSimTopology: return std::bind_front(read_scalesim_topology, file);
    case TextFormat::Darknet:
    case TextFormat::OtherIni: return std::bind_front(read_darknet, file);
    case TextFormat::ScaleSimConfig: break;
  }
  config::refuse_at(source.name,
                    "found a SCALE-Sim configuration, which is a system; expected a workload, such "
                    "as a topology's CSV");
}

}  // namespace

Model load_workload(const std::string& file_or_preset, const std::vector<Override>& overrides) {
  return read_workload(config::open_source("workload", file_or_preset), overrides);
}

Model read_workload(const Source& source, const std::vector<Override>& overrides) {
  const WorkloadOptions options = read_workload_options(overrides);
  return read_or_suggest_size(reader_of(source), options);
}

}  // namespace chiplane
