#include "verifier/extent.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace chiplane::verifier {

Extent Extent::run_from(Bytes address) const {
  address = std::max(address, first);
  if (pitch == 0) {
    return {address, end};
  }
  const Bytes into = (address - first) % pitch;
  const Bytes start = address - into + (into < run ? 0 : pitch);
  return {std::max(address, start), std::min(end, start + run)};
}

Extent first_shared(const Extent& a, const Extent& b) {
  Bytes from = std::max(a.first, b.first);
  const Bytes period = std::lcm(std::max<Bytes>(a.pitch, 1), std::max<Bytes>(b.pitch, 1));
  // What they do not share in one period, they share in none.
  for (const Bytes end = std::min({a.end, b.end, from + period}); from < end;) {
    const Extent in_a = a.run_from(from);
    const Extent in_b = b.run_from(from);
    from = std::max(in_a.first, in_b.first);
    if (const Extent shared{from, std::min(in_a.end, in_b.end)}; !shared.empty()) {
      return shared;
    }
  }
  return {};
}

std::string describe(const Extent& extent) {
  return fmt::format("bytes {} to {}", extent.first, extent.end - 1);
}

}  // namespace chiplane::verifier
