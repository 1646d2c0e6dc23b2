#include "platform/simulate.hpp"

#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/vector.hpp>

#include "core/core_cache.hpp"
#include "platform/child_process.hpp"
#include "platform/conform.hpp"
#include "platform/platform.hpp"
#include "spec/chip_programs.hpp"

namespace chiplane {

// Parent and child are one program, so plain structs cross as their bytes.
template <class Archive, class Plain>
requires std::is_same_v<Plain, ChipMeasurement> || std::is_same_v<Plain, CoreMeasurement> ||
    std::is_same_v<Plain, Signature> || std::is_same_v<Plain, Activity> ||
    std::is_same_v<Plain, SramLevel> || std::is_same_v<Plain, LinkMeasurement>
void serialize(Archive& archive, Plain& value) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  archive(cereal::binary_data(&value, sizeof value));
}

template <class Archive>
void serialize(Archive& archive, Track& track) {
  auto& [kind, chip, core, hop, activities, grain] = track;
  archive(kind, chip, core, hop.from, hop.to, activities, grain);
}

template <class Archive>
void serialize(Archive& archive, Measurement& measurement) {
  auto& [start, output_times, replicas, chips, links, cores, layer_cycles, signatures, outputs,
         tracks, sram] = measurement;
  archive(start, output_times, replicas, chips, links, cores, layer_cycles, signatures, outputs,
          tracks, sram.chips, sram.grain);
}

namespace {

/// What the child says as it goes: an inference's outputs, or else the share done.
struct News {
  double share = 0;
  ByteString outputs;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(share, outputs);
  }
};

template <class Value>
std::string packed(const Value& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

template <class Value>
Value unpacked(std::string_view text) {
  std::istringstream bytes{std::string(text)};
  Value value;
  cereal::BinaryInputArchive{bytes}(value);
  return value;
}

}  // namespace

std::vector<std::filesystem::path> prepare_cores(Engine engine, const SystemSpec& system,
                                                 const Job& job, const RunControl& control) {
  std::vector<std::filesystem::path> libraries(system.kind_count());
  for (Count kind = 0; kind < system.kind_count(); ++kind) {
    if (std::ranges::all_of(programs_of_kind(job, system, kind), &Program::empty)) {
      continue;
    }
    // The fast engine takes a block's timing from its contract, so it too needs the proof.
    require_conformance(system, kind, control.on_notice);
    if (engine == Engine::Rtl) {
      libraries[kind] = core_library(core_shape(system.kind_spec(kind)), control.waves.has_value(),
                                     control.on_notice);
    }
  }
  return libraries;
}

Measurement simulate(Engine engine, const SystemSpec& system, const Job& job,
                     const RunControl& control) {
  const std::vector<std::filesystem::path> libraries = prepare_cores(engine, system, job, control);
  ByteString outputs;
  const std::string received = run_in_child(
      [&](const Reporter& report) {
        RunControl in_child = control;
        in_child.on_progress = [&](double share) { report(packed(News{.share = share})); };
        in_child.on_outputs = [&](std::span<const std::uint8_t> bytes) {
          report(packed(News{.outputs = {bytes.begin(), bytes.end()}}));
        };
        return packed(run_platform(engine, system, job, libraries, in_child));
      },
      [&](std::string_view report) {
        const auto news = unpacked<News>(report);
        if (news.outputs.empty()) {
          control.on_progress(news.share);
        } else if (control.on_outputs) {
          control.on_outputs(news.outputs);
        } else {
          outputs.insert(outputs.end(), news.outputs.begin(), news.outputs.end());
        }
      },
      control.spare_work);
  auto measurement = unpacked<Measurement>(received);
  measurement.outputs = std::move(outputs);
  return measurement;
}

}  // namespace chiplane
