#include "compiler/allocate.hpp"

#include <numeric>

namespace chiplane {
namespace {

/// The stretches below `limit` that are free for the whole life of `wanted`, and large enough.
std::vector<Range> gaps_for(const Allocation& wanted, const std::vector<Allocation>& allocations,
                            const Addresses& addresses, Bytes limit) {
  std::vector<Range> taken{{limit, 0}};
  for (std::size_t index = 0; index < allocations.size(); ++index) {
    const std::optional<Bytes>& address = addresses[index];
    if (address && allocations[index].life.overlaps(wanted.life)) {
      taken.push_back({*address, allocations[index].bytes});
    }
  }
  std::sort(taken.begin(), taken.end(),
            [](const Range& a, const Range& b) { return a.first < b.first; });

  std::vector<Range> gaps;
  Bytes free_from = 0;
  for (const Range& range : taken) {
    if (range.first - free_from >= wanted.bytes) {
      gaps.push_back({free_from, range.first - free_from});
    }
    free_from = std::max(free_from, range.end());
  }
  return gaps;
}

}  // namespace

Addresses pack(const std::vector<Allocation>& allocations, Bytes limit) {
  std::vector<std::size_t> order(allocations.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return allocations[a].bytes > allocations[b].bytes;
  });

  Addresses addresses(allocations.size());
  for (const std::size_t index : order) {
    const std::vector<Range> gaps = gaps_for(allocations[index], allocations, addresses, limit);
    if (!gaps.empty()) {
      addresses[index] = gaps.front().first;
    }
  }
  return addresses;
}

Addresses spread(const std::vector<Allocation>& allocations, const Addresses& packed, Bytes limit,
                 Bytes bank_bytes) {
  // Weights lie past the limit, and the array reads them all the time.
  constexpr double kWeightsPenalty = 8;
  Addresses addresses(allocations.size());
  for (std::size_t index = 0; index < allocations.size(); ++index) {
    const Allocation& wanted = allocations[index];
    if (!packed[index]) {
      continue;
    }
    double least = 0;
    for (const Range& gap : gaps_for(wanted, allocations, addresses, limit)) {
      for (Range place{gap.first, wanted.bytes}; place.end() <= gap.end();
           place.first = round_up(place.first + 1, bank_bytes)) {
        double conflicts = kWeightsPenalty * bank_overlap(place, {limit, 1}, bank_bytes);
        for (const std::size_t rival : wanted.rivals) {
          if (const std::optional<Bytes>& address = addresses[rival]) {
            conflicts += bank_overlap(place, {*address, allocations[rival].bytes}, bank_bytes);
          }
        }
        if (!addresses[index] || conflicts < least) {
          addresses[index] = place.first;
          least = conflicts;
        }
      }
    }
    if (!addresses[index]) {
      return packed;
    }
  }
  return addresses;
}

Bytes extent(const std::vector<Allocation>& allocations, const Addresses& addresses) {
  Bytes end = 0;
  for (std::size_t index = 0; index < allocations.size(); ++index) {
    if (const std::optional<Bytes>& address = addresses[index]) {
      end = std::max(end, *address + allocations[index].bytes);
    }
  }
  return end;
}

double bank_overlap(const Range& range, const Range& other, Bytes bank_bytes) {
  const Bytes first = std::max(range.first, other.first / bank_bytes * bank_bytes);
  const Bytes end = std::min(range.end(), round_up(other.end(), bank_bytes));
  return end <= first ? 0 : real(end - first) / real(range.count);
}

}  // namespace chiplane
