#include "import/darknet.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "import/darknet_layers.hpp"

namespace chiplane {
namespace darknet {
namespace {

using config::IniSection;
using SectionReader = Tensor (*)(Section&, Network&);

const std::map<std::string_view, SectionReader>& section_readers() {
  static const std::map<std::string_view, SectionReader> readers = {
      {"convolutional", convolutional},
      {"conv", convolutional},
      {"deconvolutional", deconvolutional},
      {"deconv", deconvolutional},
      {"connected", connected},
      {"conn", connected},
      {"local", local},
      {"maxpool", maxpool},
      {"max", maxpool},
      {"avgpool", avgpool},
      {"avg", avgpool},
      {"local_avgpool", local_avgpool},
      {"local_avg", local_avgpool},
      {"route", route},
      {"shortcut", shortcut},
      {"scale_channels", scale_channels},
      {"sam", sam},
      {"upsample", upsample},
      {"reorg", reorg},
      {"reorg3d", reorg},
      {"reorg_old", reorg},
      {"crop", crop},
      {"activation", activation},
      {"logistic", logistic},
      {"batchnorm", batchnorm},
      {"softmax", softmax},
      {"soft", softmax},
      {"normalization", normalization},
      {"lrn", normalization},
      {"l2norm", l2norm},
      {"yolo", detector},
      {"gaussian_yolo", detector},
      {"region", detector},
      {"detection", detector},
      {"iseg", detector},
      {"dropout", training_only},
      {"cost", training_only},
      {"contrastive", training_only},
      {"empty", training_only},
      {"silence", training_only}};
  return readers;
}

bool is_net(const IniSection& section) {
  return section.name == "net" || section.name == "network";
}

Shape read_image(Section& net, const std::optional<Pair>& size) {
  if (const auto inputs = net.find("inputs"); inputs && !net.find("width")) {
    if (size) {
      inputs->refuse("the input is a vector; workload.input_size needs an image");
    }
    return {.channels = inputs->integer(1, kMaxDimension)};
  }
  const Shape shape{net.at("height").integer(1, kMaxDimension),
                    net.at("width").integer(1, kMaxDimension),
                    net.at("channels").integer(1, kMaxDimension)};
  return size ? Shape{size->y, size->x, shape.channels} : shape;
}

ModelBuilder read_net(Section net, const std::string& name, const WorkloadOptions& options) {
  ModelBuilder builder = TextWorkload::start(name, options.batch.value_or(1));
  append_at(net.place(), builder,
            {.name = "input", .op = Op::Input, .shape = read_image(net, options.input_size)});
  if (const auto batch = net.find("batch")) {
    builder.assume(fmt::format(
        "The file's batch={} is a training setting and is ignored; workload.batch sets the batch.",
        config::printable(batch->text().substr(0, 20))));
  }
  net.list_other_keys(kTrainingSettings);
  return builder;
}

std::set<Count> routed_sections(const std::vector<IniSection>& sections) {
  std::set<Count> routed;
  for (Count index = 0; index < std::ssize(sections); ++index) {
    const auto& settings = sections[index].settings;
    const auto sources = std::ranges::find_if(settings, [&](const config::YamlNode& setting) {
      return config::same_word(setting.key, sections[index].name == "route" ? "layers" : "from");
    });
    if (sources != settings.end()) {
      for (const Count offset : read_offsets(config::Field(*sources).called(sources->key))) {
        routed.insert(offset < 0 ? index + offset : offset);
      }
    }
  }
  return routed;
}

void check_host_ops(const WorkloadOptions& options, const std::vector<IniSection>& sections) {
  for (const auto& host_op : options.host_ops) {
    const std::string type = config::lowercase(host_op.first);
    if (section_readers().contains(type) ||
        std::ranges::find(sections, type, &IniSection::name) == sections.end()) {
      config::refuse_at("--set", fmt::format("workload.host_ops: found {}; expected a section of "
                                             "this file that would otherwise be refused",
                                             config::quote(host_op.first)));
    }
  }
}

std::string kind_of_unread(std::string_view type) {
  if (config::is_one_of(type, {"rnn", "gru", "lstm", "crnn", "conv_lstm", "history"})) {
    return "recurrent";
  }
  if (is_implicit(type)) {
    return "a learned constant";
  }
  config::Words known;
  for (const auto& reader : section_readers()) {
    known.push_back(reader.first);
  }
  return "of an unknown kind" + config::suggestion(type, known);
}

Tensor read_section(Section& section, Network& network, const WorkloadOptions& options) {
  if (const auto reader = section_readers().find(section.type());
      reader != section_readers().end()) {
    return reader->second(section, network);
  }
  for (const auto& [type, time] : options.host_ops) {
    if (config::same_word(type, section.type())) {
      return on_host(section, network, time);
    }
  }
  section.refuse(fmt::format(
      "layer {} is {}, and the chip cannot run it; to run it on the host, give its time there, "
      "as in --set workload.host_ops.{}=100us",
      network.index(), kind_of_unread(section.type()), config::printable(section.type())));
}

/// A convolution is still valid without its last keys, but few files are written so.
bool seems_cut_short(const std::vector<IniSection>& sections, std::string_view text) {
  const auto is_conv = [](const IniSection& section) { return section.name.starts_with("conv"); };
  const auto is_whole = [&](const IniSection& section) {
    return !is_conv(section) || std::ranges::any_of(section.settings, [](const auto& setting) {
      return config::same_word(setting.key, "activation");
    });
  };
  return !text.ends_with('\n') && std::ranges::count_if(sections, is_conv) > 1 &&
         std::ranges::find_if_not(sections, is_whole) == sections.end() - 1;
}

std::vector<IniSection> read_sections(const TextWorkload& file) {
  std::vector<IniSection> sections = config::parse_ini(file.text, file.source);
  if (sections.empty()) {
    config::refuse_at(file.source, "found no sections; expected those of a Darknet network");
  }
  if (!is_net(sections.front())) {
    config::refuse_at(sections.front().place,
                      "expected [net], the first section of a Darknet network");
  }
  if (const auto again = std::find_if(sections.begin() + 1, sections.end(), is_net);
      again != sections.end()) {
    config::refuse_at(again->place, "found a second [net]; expected one network");
  }
  return sections;
}

}  // namespace
}  // namespace darknet

Model read_darknet(const TextWorkload& file, const WorkloadOptions& options) {
  using namespace darknet;
  std::vector<IniSection> sections = read_sections(file);
  Remarks remarks;
  ModelBuilder builder = read_net({sections.front(), "[net]", remarks}, file.name, options);
  sections.erase(sections.begin());
  if (seems_cut_short(sections, file.text)) {
    remarks.add("The file may be cut short, since only its last convolution has no activation",
                fmt::format("layer {}", sections.size() - 1));
  }
  refuse_onnx_options({.dims = options.dims});
  check_host_ops(options, sections);

  Network network(builder, routed_sections(sections));
  for (const IniSection& text : sections) {
    Section section(text, fmt::format("layer {}", network.index()), remarks);
    section.list_keys(kTrainingSettings,
                      {"learning_rate", "stopbackward", "onlyforward", "dont_update",
                       "burnin_update", "train_only_bn", "dontload", "dontloadscales", "dontsave",
                       "numload", "smooth", "truth", "clip", "stream", "wait_stream"});
    const LayerId last = builder.last();
    const Tensor output = read_section(section, network, options);
    if (builder.last() == last) {
      builder.add_trailer(std::to_string(network.index()));
    }
    network.end_section(output);
    section.check_other_keys();
  }
  remarks.assume_in(builder);
  return file.finish(std::move(builder));
}

}  // namespace chiplane
