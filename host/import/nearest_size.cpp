#include "import/nearest_size.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include <fmt/core.h>

#include "spec/error.hpp"

namespace chiplane {
namespace {

constexpr Count kCoarsestStride = 256;
/// Processor time. A hint must not hold up the refusal of a huge file.
constexpr std::clock_t kLongestSearch = CLOCKS_PER_SEC / 2;

/// Branches meet when the image divides by the network's coarsest stride, a power of two. These are
/// the sizes to either side that divide by each: the nearest first, and the larger of two as near.
std::vector<Pair> round_sizes(const Pair& size) {
  std::vector<Pair> sizes;
  for (Count step = 2; step <= kCoarsestStride; step *= 2) {
    for (const Count y : {round_up(size.y, step), size.y / step * step}) {
      for (const Count x : {round_up(size.x, step), size.x / step * step}) {
        const Pair round{y, x};
        if (y > 0 && x > 0 && round != size && std::ranges::find(sizes, round) == sizes.end()) {
          sizes.push_back(round);
        }
      }
    }
  }
  std::ranges::stable_sort(sizes, {}, [&](const Pair& round) {
    return std::abs(round.y - size.y) + std::abs(round.x - size.x);
  });
  return sizes;
}

bool is_readable(const WorkloadReader& read, WorkloadOptions options, const Pair& size) {
  options.input_size = size;
  try {
    read(options);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Model read_or_suggest_size(const WorkloadReader& read, const WorkloadOptions& options) {
  const std::clock_t start = std::clock();
  try {
    return read(options);
  } catch (const InputError& error) {
    for (const Pair& size :
         options.input_size ? round_sizes(*options.input_size) : std::vector<Pair>()) {
      if (std::clock() - start < kLongestSearch && is_readable(read, options, size)) {
        throw InputError(
            fmt::format("{}. The nearest round size that works is workload.input_size={}x{}",
                        error.what(), size.x, size.y));
      }
    }
    throw;
  }
}

}  // namespace chiplane
