#pragma once

#include <cmath>

#include "spec/units.hpp"

namespace chiplane {

/// Something that moves bytes at a fixed rate, first come first served. It counts the bytes of an
/// unbroken burst, so fractions of a cycle are neither lost nor added up rounded.
class Wire {
 public:
  Wire(Bandwidth rate, Frequency clock) : cycles_per_byte_(clock.hertz / rate.bytes_per_second) {}

  /// Moves `bytes` that are ready at `from`. Returns the first cycle at which all have passed.
  Cycles carry(Cycles from, Bytes bytes) {
    if (real(from - burst_start_) >= duration(burst_bytes_)) {
      burst_start_ = from;
      burst_bytes_ = 0;
    }
    burst_bytes_ += bytes;
    carried_ += bytes;
    constexpr double kRoundingError = 1e-6;
    return burst_start_ + static_cast<Cycles>(std::ceil(duration(burst_bytes_) - kRoundingError));
  }

  Bytes carried() const { return carried_; }
  double busy_cycles() const { return duration(carried_); }

 private:
  double duration(Bytes bytes) const { return real(bytes) * cycles_per_byte_; }

  double cycles_per_byte_;
  Cycles burst_start_ = 0;
  Bytes burst_bytes_ = 0;
  Bytes carried_ = 0;
};

}  // namespace chiplane
