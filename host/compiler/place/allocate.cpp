#include "compiler/place/allocate.hpp"

#include <numeric>

namespace chiplane {
namespace {

/// The allocations that have addresses so far. Most lives are short, so each window of layers keeps
/// a list of its own, and a search need not look at the whole network.
class Occupancy {
 public:
  void take(const Allocation& allocation, Bytes address) {
    const Placed placed{{address, allocation.bytes}, allocation.life};
    all_.push_back(placed);
    const Count last = last_window(placed.life);
    windows_.resize(std::max<std::size_t>(windows_.size(), last + 1));
    for (Count index = first_window(placed.life); index <= last; ++index) {
      std::vector<Placed>& window = windows_[index];
      window.insert(std::ranges::upper_bound(window, address, {}, &Placed::address), placed);
    }
  }

  void release(const Allocation& allocation, Bytes address) {
    const auto is_it = [&](const Placed& placed) {
      return placed.address() == address && placed.life == allocation.life;
    };
    std::erase_if(all_, is_it);
    for (Count index = first_window(allocation.life); index <= last_window(allocation.life);
         ++index) {
      std::erase_if(windows_[index], is_it);
    }
  }

  /// The stretches below `limit` that are free for the whole life of `wanted`, and large enough.
  std::vector<Range> gaps_for(const Allocation& wanted, Bytes limit) const {
    const Count index = wanted.life.first / kStep;
    if (wanted.life.count <= kStep && index < std::ssize(windows_)) {
      return gaps_among(windows_[index], wanted, limit);
    }
    std::vector<Placed> alive;
    std::ranges::copy_if(all_, std::back_inserter(alive),
                         [&](const Placed& placed) { return placed.life.overlaps(wanted.life); });
    std::ranges::sort(alive, {}, &Placed::address);
    return gaps_among(alive, wanted, limit);
  }

 private:
  static constexpr Count kStep = 32;  // from window to window, each of which is twice as long

  struct Placed {
    Range bytes;
    Range life;

    Bytes address() const { return bytes.first; }
  };

  static Count first_window(const Range& life) {
    return std::max<Count>(life.first / kStep - 1, 0);
  }
  static Count last_window(const Range& life) { return (life.end() - 1) / kStep; }

  static std::vector<Range> gaps_among(const std::vector<Placed>& sorted, const Allocation& wanted,
                                       Bytes limit) {
    std::vector<Range> gaps;
    Bytes free_from = 0;
    const auto pass = [&](const Range& taken) {
      if (taken.first - free_from >= wanted.bytes) {
        gaps.push_back({free_from, taken.first - free_from});
      }
      free_from = std::max(free_from, taken.end());
    };
    for (const Placed& placed : sorted) {
      if (placed.life.overlaps(wanted.life)) {
        pass(placed.bytes);
      }
    }
    pass({limit, 0});
    return gaps;
  }

  std::vector<Placed> all_;
  std::vector<std::vector<Placed>> windows_;  // each by address
};

/// Moves each allocation in turn to the free place where it meets its rivals least. Fails if one
/// that has no address finds none.
bool settle(const std::vector<Allocation>& allocations, Addresses& addresses, Bytes limit,
            Bytes bank_bytes) {
  Occupancy occupancy;
  for (std::size_t index = 0; index < allocations.size(); ++index) {
    if (const std::optional<Bytes>& address = addresses[index]) {
      occupancy.take(allocations[index], *address);
    }
  }
  for (std::size_t index = 0; index < allocations.size(); ++index) {
    const Allocation& wanted = allocations[index];
    std::optional<Bytes>& best = addresses[index];
    double least = std::numeric_limits<double>::infinity();
    const auto consider = [&](Bytes address) {
      // The array reads its weights all the time.
      constexpr double kWeightsPenalty = 8;
      const Range place{address, wanted.bytes};
      double conflicts = 0;
      for (const Range& weights : wanted.weights) {
        conflicts += kWeightsPenalty * same_bank_chance(place, weights, bank_bytes);
      }
      for (const std::size_t rival : wanted.rivals) {
        if (const std::optional<Bytes>& other = addresses[rival]) {
          conflicts += bank_overlap(place, {*other, allocations[rival].bytes}, bank_bytes);
        }
      }
      if (conflicts < least) {
        best = address;
        least = conflicts;
      }
    };
    if (best) {
      occupancy.release(wanted, *best);
      consider(*best);
    }
    for (const Range& gap : occupancy.gaps_for(wanted, limit)) {
      const Bytes last = gap.end() - wanted.bytes;
      for (Bytes address = gap.first; address <= last;
           address = round_up(address + 1, bank_bytes)) {
        consider(address);
      }
      consider(last);
    }
    if (!best) {
      return false;
    }
    occupancy.take(wanted, *best);
  }
  return true;
}

}  // namespace

Addresses pack(const std::vector<Allocation>& allocations, Bytes limit) {
  std::vector<std::size_t> order(allocations.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return allocations[a].bytes > allocations[b].bytes;
  });

  Addresses addresses(allocations.size());
  Occupancy occupancy;
  for (const std::size_t index : order) {
    const std::vector<Range> gaps = occupancy.gaps_for(allocations[index], limit);
    if (!gaps.empty()) {
      addresses[index] = gaps.front().first;
      occupancy.take(allocations[index], gaps.front().first);
    }
  }
  return addresses;
}

Addresses spread(const std::vector<Allocation>& allocations, const Addresses& packed, Bytes limit,
                 Bytes bank_bytes) {
  Addresses addresses(allocations.size());
  if (!settle(allocations, addresses, limit, bank_bytes)) {
    addresses = packed;
  }
  // Each can now also avoid the rivals that come after it.
  constexpr std::size_t kMostRevisited = 2'000;
  if (allocations.size() <= kMostRevisited) {
    settle(allocations, addresses, limit, bank_bytes);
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

double same_bank_chance(const Range& a, const Range& b, Bytes bank_bytes) {
  double pairs = 0;
  for (Range bank{std::max(a.first, b.first) / bank_bytes * bank_bytes, bank_bytes};
       bank.first < std::min(a.end(), b.end()); bank.first += bank_bytes) {
    pairs += real(intersection(a, bank).count) * real(intersection(b, bank).count);
  }
  return pairs == 0 ? 0 : pairs / real(a.count) / real(b.count);
}

}  // namespace chiplane
