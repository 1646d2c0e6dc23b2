#include "verifier/races.hpp"

#include <fmt/format.h>

namespace chiplane::verifier {
namespace {

void require_apart(const Place& place, const Access& access, const Place& rival,
                   std::string_view when) {
  for (const Access& other : footprint_of(rival)) {
    if (other.memory != access.memory || !(other.writes || access.writes)) {
      continue;
    }
    if (const Extent shared = first_shared(access.bytes, other.bytes); !shared.empty()) {
      place.fail(fmt::format("{}, but does not wait for {}{}, which {} them",
                             describe(access, shared), rival.name(), when,
                             other.writes ? "writes" : "reads"));
    }
  }
}

}  // namespace

void Races::add(const Place& place, const Footprint& footprint, Retired retired) {
  const auto count = static_cast<std::int32_t>(place.index + 1);
  if (!is_inbound(place.queue)) {
    retired[place.queue] = count;  // it may work in place
  }
  for (const Access& access : footprint) {
    if (!reads_constants(access)) {
      Ledger& ledger = access.memory == Memory::Sram ? sram_ : dram_;
      compare(place, access, retired, ledger.add(access, place.queue, count), "");
    }
  }
}

void Races::check_repeat(const Place& place, const Retired& retired) const {
  for (const Access& access : footprint_of(place)) {
    if (!reads_constants(access)) {
      const Ledger& ledger = access.memory == Memory::Sram ? sram_ : dram_;
      compare(place, access, retired, ledger.rivals_of(access), " of the inference before");
    }
  }
}

bool Races::reads_constants(const Access& access) const {
  return !access.writes && (access.memory == Memory::Sram ? resident_.first_outside(access.bytes)
                                                          : stored_.first_inside(access.bytes))
                               .empty();
}

/// The ledger knows only spans, so those that it suspects are compared exactly. In a right program
/// they are the few interleaved transfers that are open at once.
void Races::compare(const Place& place, const Access& access, const Retired& retired,
                    const Retired& rivals, std::string_view when) const {
  for (const Queue queue : kQueues) {
    for (Count count = rivals[queue]; count > retired[queue]; --count) {
      require_apart(place, access, core_.at(queue, count - 1), when);
    }
  }
}

}  // namespace chiplane::verifier
