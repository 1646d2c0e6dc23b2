#include "runtime/bottleneck.hpp"

#include <fmt/format.h>

namespace chiplane {
namespace {

/// A resource's claim to be the bottleneck, in cycles of the whole run.
struct Suspect {
  std::string kind;
  std::string name;
  double busy = 0;
  double awaited = 0;  // how long an array waited for it

  double cycles() const { return std::max(busy, awaited); }
};

Suspect link_suspect(std::string kind, const std::string& name, const LinkUsage& usage,
                     Cycles awaited) {
  const bool starved = usage.credit_cycles > usage.busy_cycles;
  return {std::move(kind), name + (starved ? ", which is short of credits" : ""),
          std::max(usage.busy_cycles, usage.credit_cycles), real(awaited)};
}

Suspect core_suspect(std::size_t index, const ChipMeasurement& chip) {
  const CycleBreakdown& cycles = chip.cycles;
  const Cycles array = cycles[CycleClass::Mac] + cycles[CycleClass::Pipeline];
  const Cycles weights = cycles[CycleClass::WeightLoad];
  const Cycles conflicts = cycles[CycleClass::SramConflict];
  const Cycles vector = cycles[CycleClass::Vector];
  const auto suspect = [&](const char* kind, const char* part, Cycles busy) {
    // One core's own causes follow each other, so together they are its pace.
    return Suspect{kind, fmt::format("{} of chip {}", part, index), real(busy),
                   real(array + weights + conflicts + vector)};
  };
  if (chip.counters.vector_busy > chip.counters.matrix_busy) {
    return suspect("compute", "the vector unit", chip.counters.vector_busy);
  }
  if (weights + conflicts <= array) {
    return suspect("compute", "the MAC array", chip.counters.matrix_busy);
  }
  return suspect("sram",
                 weights > conflicts ? "loading weights from the SRAM" : "contention for the banks",
                 chip.counters.matrix_busy);
}

std::vector<Suspect> suspects_of(const Measurement& measured) {
  std::vector<Suspect> suspects;
  for (std::size_t index = 0; index < measured.chips.size(); ++index) {
    const ChipMeasurement& chip = measured.chips[index];
    const Cycles host_waits = chip.cycles[CycleClass::Host];
    suspects.push_back(core_suspect(index, chip));
    suspects.push_back({"dram", fmt::format("the DRAM of chip {}", index), chip.dram_busy_cycles,
                        real(chip.cycles[CycleClass::Dram])});
    for (const LinkUsage& usage : {chip.from_host, chip.to_host}) {
      suspects.push_back(
          link_suspect("host", fmt::format("the host link of chip {}", index), usage, host_waits));
    }
    if (index + 1 < measured.chips.size()) {
      suspects.push_back(link_suspect(
          "link", fmt::format("the link from chip {} to chip {}", index, index + 1), chip.to_next,
          std::max(chip.cycles[CycleClass::LinkOut],
                   measured.chips[index + 1].cycles[CycleClass::LinkIn])));
    }
    suspects.push_back({"exchange", fmt::format("the exchange port of the core of chip {}", index),
                        chip.port_busy_cycles});
  }
  return suspects;
}

}  // namespace

double busiest_resource_cycles(const Measurement& measured) {
  return std::ranges::max(suspects_of(measured), {}, &Suspect::busy).busy /
         real(std::ssize(measured.output_times));
}

Bottleneck find_bottleneck(const Measurement& measured, double interval_cycles) {
  const std::vector<Suspect> suspects = suspects_of(measured);
  Suspect worst = std::ranges::max(suspects, {}, &Suspect::cycles);
  // A transfer also passes the core's port, which is to blame if it is the slower of the two.
  const bool transfer = worst.kind == "link" || worst.kind == "dram" || worst.kind == "host";
  for (const Suspect& suspect : suspects) {
    if (transfer && suspect.kind == "exchange" && suspect.busy > worst.busy &&
        2 * suspect.busy > worst.awaited) {
      worst = suspect;
    }
  }

  const double busy = worst.busy / real(std::ssize(measured.output_times));
  const bool mostly_waiting = transfer && 2 * worst.busy < worst.awaited;
  return {worst.kind,
          fmt::format("The pace is set by {}: it is busy for {:.0f}% of each interval{}.",
                      worst.name, 100 * busy / interval_cycles,
                      mostly_waiting ? ", and the array mostly waits out its latency" : "")};
}

}  // namespace chiplane
