#include "runtime/bottleneck.hpp"

#include <fmt/format.h>

#include "config/message.hpp"
#include "spec/core_shape.hpp"

namespace chiplane {
namespace {

/// A resource, with its cycles in the whole run.
struct Suspect {
  std::string kind;
  std::string name;
  double busy = 0;
  /// For a core: its busy cycles, and those in which its two units wait for each other.
  double occupied = 0;
  /// For a link or a memory: how long cores waited for it, and its latency.
  double awaited = 0;
  Seconds latency{0};
  bool short_of_credits = false;

  double load() const { return std::max(busy, occupied); }
};

bool vector_leads(const ChipMeasurement& chip) {
  return chip.counters.vector_busy > chip.counters.matrix_busy;
}

/// Of the unit that sets the core's pace.
const CycleBreakdown& waits_of(const ChipMeasurement& chip) {
  return vector_leads(chip) ? chip.vector_cycles : chip.cycles;
}

Suspect core_suspect(std::size_t index, const ChipMeasurement& chip) {
  const CycleBreakdown& cycles = waits_of(chip);
  const Cycles array = cycles[CycleClass::Mac] + cycles[CycleClass::Pipeline];
  const Cycles weights = cycles[CycleClass::WeightLoad];
  const Cycles conflicts = cycles[CycleClass::SramConflict];
  const auto suspect = [&](const char* kind, const char* part) {
    return Suspect{.kind = kind,
                   .name = fmt::format("{} of chip {}", part, index),
                   .busy = real(std::max(chip.counters.matrix_busy, chip.counters.vector_busy)),
                   .occupied = real(array + weights + conflicts + cycles[CycleClass::Vector])};
  };
  if (vector_leads(chip)) {
    return suspect("compute", "the vector unit");
  }
  if (weights + conflicts <= array) {
    return suspect("compute", "the MAC array");
  }
  return suspect("sram", weights > conflicts ? "weight loading from the SRAM"
                                             : "contention for the SRAM banks");
}

Suspect link_suspect(std::string kind, std::string name, const LinkSpec& spec,
                     const LinkUsage& usage, Cycles awaited) {
  return {.kind = std::move(kind),
          .name = std::move(name),
          .busy = std::max(usage.busy_cycles, usage.credit_cycles),
          .awaited = real(awaited),
          .latency = spec.latency,
          .short_of_credits = usage.credit_cycles > usage.busy_cycles};
}

std::vector<Suspect> suspects_of(const SystemSpec& system, const Measurement& measured) {
  std::vector<Suspect> suspects;
  for (std::size_t index = 0; index < measured.chips.size(); ++index) {
    const ChipMeasurement& chip = measured.chips[index];
    const CycleBreakdown& waits = waits_of(chip);
    suspects.push_back(core_suspect(index, chip));
    suspects.push_back({.kind = "dram",
                        .name = fmt::format("the DRAM of chip {}", index),
                        .busy = chip.dram_busy_cycles,
                        .awaited = real(waits[CycleClass::Dram]),
                        .latency = system.chip.dram.value_or(DramSpec{}).latency});
    for (const LinkUsage& usage : {chip.from_host, chip.to_host}) {
      suspects.push_back(link_suspect("host", fmt::format("the host link of chip {}", index),
                                      system.host_link, usage, waits[CycleClass::Host]));
    }
    if (index + 1 < measured.chips.size()) {
      // When both ends wait for each other, what they wait for is a grant on its way.
      const CycleBreakdown& next = waits_of(measured.chips[index + 1]);
      suspects.push_back(
          link_suspect("link", fmt::format("the link from chip {} to chip {}", index, index + 1),
                       system.link, chip.to_next,
                       std::max(waits[CycleClass::LinkOut], next[CycleClass::LinkIn]) +
                           std::min(waits[CycleClass::Downstream], next[CycleClass::Upstream])));
    }
    suspects.push_back({.kind = "exchange",
                        .name = fmt::format("the exchange port of chip {}'s core", index),
                        .busy = chip.port_busy_cycles});
  }
  return suspects;
}

/// The time that the user stated for the host's own layers, if it is more than `rival` cycles.
std::optional<Bottleneck> blame_host_layers(const Model& model, const Measurement& measured,
                                            double rival) {
  Cycles all = 0;
  LayerId longest = kInput;
  for (LayerId id = kInput; id < model.layers.size(); ++id) {
    if (model.layers[id].op == Op::Host) {
      all += measured.layer_cycles[id];
      longest = measured.layer_cycles[id] > measured.layer_cycles[longest] ? id : longest;
    }
  }
  if (real(all) <= rival) {
    return std::nullopt;
  }
  const Count inferences = std::ssize(measured.output_times);
  return Bottleneck{
      "host", fmt::format("The pace is set by the layers that run on the host, at their stated {} "
                          "cycles an inference; the longest is {}, with {}.",
                          all / inferences, config::quote(model.layers[longest].name),
                          measured.layer_cycles[longest] / inferences)};
}

}  // namespace

double busiest_resource_cycles(const Measurement& measured) {
  return std::ranges::max(suspects_of({}, measured), {}, &Suspect::busy).busy /
         real(std::ssize(measured.output_times));
}

Bottleneck find_bottleneck(const SystemSpec& system, const Model& model,
                           const Measurement& measured, double interval_cycles) {
  const std::vector<Suspect> suspects = suspects_of(system, measured);
  const double inferences = real(std::ssize(measured.output_times));
  const auto percent = [&](const Suspect& suspect) {
    return 100 * suspect.busy / inferences / interval_cycles;
  };

  constexpr double kMostOfTheInterval = 0.75;
  const Suspect busiest = std::ranges::max(suspects, {}, &Suspect::load);
  const Suspect awaited = std::ranges::max(suspects, {}, &Suspect::awaited);
  // A lone inference visits the chips in turn, so their times add up.
  double cores = 0;
  for (const Suspect& suspect : suspects) {
    cores += inferences == 1 ? suspect.occupied : 0;
  }
  const double explained = std::max(busiest.load(), cores);
  const double most = kMostOfTheInterval * inferences * interval_cycles;
  if (explained < most) {
    if (const auto host =
            blame_host_layers(model, measured, std::max(explained, awaited.awaited / 2))) {
      return *host;
    }
  }
  if (explained >= most || awaited.awaited == 0) {
    return {busiest.kind,
            fmt::format("The pace is set by {}: {} for {:.0f}% of each interval.", busiest.name,
                        busiest.short_of_credits ? "its credits are all in use" : "it is busy",
                        percent(busiest))};
  }

  // A transfer also passes the core's port at either end, which may be the slower part of its way.
  const double own_cycles =
      awaited.busy / inferences + 2 * real(to_cycles(awaited.latency, system.chip.clock));
  const double port_cycles =
      std::ranges::max(measured.chips, {}, &ChipMeasurement::port_busy_cycles).port_busy_cycles /
          inferences +
      2 * real(port_latency(system.chip));
  const bool port = port_cycles > own_cycles;
  return {port ? "exchange" : awaited.kind,
          fmt::format("The pace is set by waiting for {}{}, which computing does not overlap; "
                      "nothing is busy for more than {:.0f}% of each interval.",
                      port ? "the exchange on the way to " : "", awaited.name,
                      percent(std::ranges::max(suspects, {}, &Suspect::busy)))};
}

}  // namespace chiplane
