#pragma once

#include <string>

#include "spec/units.hpp"

namespace chiplane::verifier {

/// The bytes from `first` up to `end`. With a `pitch`, only the first `run` of each `pitch`.
struct Extent {
  Bytes first = 0;
  Bytes end = 0;
  Bytes run = 0;
  Bytes pitch = 0;

  bool empty() const { return first >= end; }
  /// Its lowest run at or after `address`, or what is left of that run. Empty past the last.
  Extent run_from(Bytes address) const;
};

inline Extent bytes_at(Bytes address, Bytes count) { return {address, address + count}; }

/// The lowest run of bytes that both have. It is empty if they have none.
Extent first_shared(const Extent& a, const Extent& b);

/// "bytes 0 to 63".
std::string describe(const Extent& extent);

}  // namespace chiplane::verifier
