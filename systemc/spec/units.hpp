#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace chiplane {

using Count = std::int64_t;
using Bytes = std::int64_t;
using Cycles = std::int64_t;  // of the chip clock
using Seconds = std::chrono::duration<double>;
using ByteString = std::vector<std::uint8_t>;

struct Frequency {
  double hertz = 0;
};

struct Bandwidth {
  double bytes_per_second = 0;
};

inline constexpr Cycles kNever = std::numeric_limits<Cycles>::max();

inline constexpr Bytes kKiB = 1024;
inline constexpr Bytes kMiB = 1024 * kKiB;
inline constexpr Bytes kGiB = 1024 * kMiB;

constexpr double real(Count value) { return static_cast<double>(value); }
constexpr Count ceil_div(Count value, Count divisor) { return (value + divisor - 1) / divisor; }
constexpr Count round_up(Count value, Count step) { return ceil_div(value, step) * step; }

/// The whole cycles that cover `time`.
Cycles to_cycles(Seconds time, Frequency clock);
inline Seconds to_seconds(double cycles, Frequency clock) { return Seconds{cycles / clock.hertz}; }

/// An exact size as a system file would give it, in the largest unit that divides it: "768 KiB".
std::string exact_size(Bytes size);

}  // namespace chiplane
