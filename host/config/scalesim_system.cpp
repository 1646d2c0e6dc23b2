#include "config/scalesim_system.hpp"

#include <utility>

#include <fmt/core.h>

#include "config/field.hpp"
#include "config/ini.hpp"
#include "spec/system.hpp"

namespace chiplane::config {
namespace {

constexpr std::size_t kMostConfigKeys = 250;
constexpr Count kMostWordsPerCycle = 1'000'000;

/// Keys that are read, or that matter only under one that is, or that describe no hardware.
const Words& understood_keys() {
  static const Words keys = {
      "ArrayHeight",       "ArrayWidth",         "IfmapSramSzkB",      "FilterSramSzkB",
      "OfmapSramSzkB",     "IfmapSramSz",        "FilterSramSz",       "OfmapSramSz",
      "Dataflow",          "Bandwidth",          "InterfaceBandwidth", "SparsitySupport",
      "SparseRep",         "OptimizedMapping",   "BlockSize",          "RandomNumberGeneratorSeed",
      "IfmapCustomLayout", "FilterCustomLayout", "UseRamulatorTrace",  "run_name",
      "IfmapOffset",       "FilterOffset",       "OfmapOffset"};
  return keys;
}

/// No key means different things in two sections, so all go into one map.
YamlNode settings_of(std::string_view text, std::string_view source) {
  YamlNode map{.kind = YamlNode::Kind::Map, .place = std::string(source)};
  bool has_architecture = false;
  for (IniSection& section : parse_ini(text, source)) {
    has_architecture = has_architecture || section.name == "architecture_presets";
    for (YamlNode& setting : section.settings) {
      if (const auto first = Field(map).find(setting.key)) {
        refuse_at(setting.place, fmt::format("the key {} is given twice; the first is at {}",
                                             quote(setting.key), first->place()));
      }
      if (map.children.size() == kMostConfigKeys) {
        refuse_at(setting.place,
                  fmt::format("a configuration has at most {} keys", kMostConfigKeys));
      }
      map.children.push_back(std::move(setting));
    }
  }
  if (!has_architecture) {
    refuse_at(source, "found no [architecture_presets]; expected a SCALE-Sim configuration");
  }
  return map;
}

class ConfigReader {
 public:
  explicit ConfigReader(const YamlNode& settings) : settings_(settings) {}

  ScaleSimSystem read() && {
    refuse_misspelt_keys();
    const Count rows = count("ArrayHeight", 2, 256);
    const Count cols = count("ArrayWidth", 2, 256);
    const Bytes sram = sram_size();
    const Count bandwidth = words_per_cycle();
    warn_of_features();
    warn_of_other_keys();
    // SCALE-Sim's words are bytes, it counts only cycles, and its DRAM has no size.
    const std::string system = fmt::format(
        "{{chips: 1, chip: {{clock: 1 GHz, array: {{rows: {}, cols: {}}}, sram: {{size: {} B}},"
        " dram: {{size: 1 TiB, bandwidth: {} GB/s}}}}}}",
        rows, cols, sram, bandwidth);
    return {parse_yaml_at(system, settings_.place()), std::move(warnings_)};
  }

 private:
  /// Version 1 may give a range to sweep, and later ones a bandwidth for each bank.
  Count count(std::string_view key, Count least, Count most) {
    const Field field = settings_.at(key);
    std::string_view rest = field.text();
    const YamlNode first{.kind = YamlNode::Kind::Scalar,
                         .place = field.place(),
                         .text = std::string(trimmed(take_until(rest, ',')))};
    if (!rest.empty()) {
      warn(field, fmt::format("{} has several values; only the first is used", key));
    }
    return Field(first).called(std::string(key)).integer(least, most);
  }

  Bytes sram_size() {
    Bytes size = 0;
    for (const std::string key : {"IfmapSramSz", "FilterSramSz", "OfmapSramSz"}) {
      const bool is_version_1 = settings_.find(key) && !settings_.find(key + "kB");
      size += kKiB * count(is_version_1 ? key : key + "kB", 1, SramSpec::kLargest / kKiB);
    }
    if (size > SramSpec::kLargest) {
      settings_.refuse(fmt::format("the three buffers come to {}; expected at most {}",
                                   exact_size(size), exact_size(SramSpec::kLargest)));
    }
    return size;
  }

  Count words_per_cycle() {
    const auto mode = settings_.find("InterfaceBandwidth");
    const bool is_given = mode && mode->choice({"CALC", "USER"}) == 1;
    const auto field = settings_.find("Bandwidth");
    if (is_given) {
      return count("Bandwidth", 1, kMostWordsPerCycle);
    }
    const Count words = field ? count("Bandwidth", 1, kMostWordsPerCycle)
                              : static_cast<Count>(DramSpec{}.bandwidth.bytes_per_second / 1e9);
    warn(mode.value_or(settings_),
         fmt::format("SCALE-Sim would find the DRAM bandwidth at which nothing stalls; here it is "
                     "fixed at {} GB/s ({}), unless chip.dram.bandwidth is set",
                     words, field ? "the file's Bandwidth, at 1 GHz" : "the default"));
    return words;
  }

  void warn_of_features() {
    if (const auto flow = settings_.find("Dataflow");
        flow && flow->choice({"ws", "os", "is"}) != 0) {
      warn(*flow, fmt::format("Dataflow {} is not simulated; the array is weight-stationary (ws)",
                              flow->text()));
    }
    warn_if_on("SparsitySupport", "every layer runs dense");
    warn_if_on("IfmapCustomLayout", "the compiler lays out the tensors");
    warn_if_on("FilterCustomLayout", "the compiler lays out the weights");
    warn_if_on("UseRamulatorTrace", "the DRAM has one bandwidth and one latency");
  }

  void warn_if_on(std::string_view key, std::string_view instead) {
    const auto field = settings_.find(key);
    if (field && !field->is("0") && (field->is("1") || field->boolean())) {
      warn(*field, fmt::format("{} is not simulated; {}", key, instead));
    }
  }

  /// Of those that may be left out. Any other is then missing.
  void refuse_misspelt_keys() const {
    for (const std::string_view key : settings_.keys()) {
      const auto meant =
          near_miss(key, {"Dataflow", "Bandwidth", "InterfaceBandwidth", "SparsitySupport"});
      if (meant && !settings_.find(*meant)) {
        refuse_at(settings_.at(key).place(),
                  fmt::format("unknown key {}{}", quote(key), suggestion(key, {*meant})));
      }
    }
  }

  void warn_of_other_keys() {
    std::string others;
    for (const std::string_view key : settings_.keys()) {
      if (!is_one_of(key, understood_keys())) {
        others += (others.empty() ? "" : ", ") + printable(key);
      }
    }
    if (!others.empty()) {
      warn(settings_, "these keys have no counterpart, and are not used: " + others);
    }
  }

  void warn(const Field& field, std::string_view text) {
    warnings_.push_back(fmt::format("{}: {}", field.place(), text));
  }

  Field settings_;
  std::vector<std::string> warnings_;
};

}  // namespace

ScaleSimSystem read_scalesim_system(std::string_view text, std::string_view source) {
  const YamlNode settings = settings_of(text, source);
  return ConfigReader(settings).read();
}

}  // namespace chiplane::config
