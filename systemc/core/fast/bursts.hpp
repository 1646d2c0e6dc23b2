#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/fast/banks.hpp"

namespace chiplane::fast {

/// The banks that one access needs, and those that its result goes to.
struct Touch {
  Banks banks = 0;
  Banks target = 0;
  Count laps = 0;  // rises wherever a ring makes its addresses fall

  bool operator==(const Touch&) const = default;
};

/// Accesses in a row that touch the same banks, one a cycle if nothing holds them up.
struct Burst {
  double cycles = 0;
  Touch touch;
  double duty = 1;     // the share of them that use any one of the banks; padding uses none
  double results = 0;  // for each access
};

/// The bursts of one port, in sections.
class Bursts {
 public:
  /// Lengthens the section's last burst instead, if the two are alike.
  void add(const Burst& burst) {
    section_cycles_ += burst.cycles;
    if (bursts_.size() > section_ && bursts_.back().touch == burst.touch &&
        bursts_.back().duty == burst.duty && bursts_.back().results == burst.results) {
      bursts_.back().cycles += burst.cycles;
    } else if (burst.cycles > 0) {
      bursts_.push_back(burst);
    }
  }

  /// Adds the items [first, end), each a burst like `each` that touches `touch_of(item)`. Addresses
  /// rise with the item, but for laps, so bisection finds where the banks change.
  template <class TouchOf>
  void add(Count first, Count end, Burst each, TouchOf touch_of) {
    const double cycles = each.cycles;
    while (first < end) {
      each.touch = touch_of(first);
      Count same = first;
      for (Count other = end, probe = end - 1; probe > same; probe = (same + other) / 2) {
        (touch_of(probe) == each.touch ? same : other) = probe;
      }
      each.cycles = cycles * real(same + 1 - first);
      add(each);
      first = same + 1;
    }
  }

  struct Section {
    std::size_t first;
    std::size_t count;
    double cycles;
  };

  /// Makes a section of the bursts added since the last.
  Section end_section() {
    const std::size_t first = std::exchange(section_, bursts_.size());
    return {first, section_ - first, std::exchange(section_cycles_, 0)};
  }
  std::span<const Burst> of(const Section& section) const {
    return std::span(bursts_).subspan(section.first, section.count);
  }
  void clear() {
    bursts_.clear();
    section_ = 0;
  }

 private:
  std::vector<Burst> bursts_;
  std::size_t section_ = 0;
  double section_cycles_ = 0;
};

}  // namespace chiplane::fast
