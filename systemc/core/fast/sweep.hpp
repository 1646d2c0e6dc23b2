#pragma once

#include "core/fast/bursts.hpp"
#include "generated/isa.hpp"

namespace chiplane::fast {

/// One pass over an instruction's positions, which reads the same patch of the window at each.
class Sweep {
 public:
  /// The patch has its first byte at the offsets (`y`, `x`) from the source's origin. It is
  /// `length` bytes wide, and its last row lies `reach` past its first.
  struct Patch {
    Bytes y = 0;
    Bytes x = 0;
    Bytes length = 1;
    Bytes reach = 0;
  };

  /// Where the positions lie whose patch is not all padding, and how many they are.
  struct Real {
    Count first = 0;
    Count end = 0;
    Count count = 0;
  };

  struct Place {
    Count image;
    Count y;
    Count x;
  };

  Sweep(const isa::Positions& positions, const isa::Source& source, const Patch& patch)
      : positions_(positions), source_(source), patch_(patch) {}

  Real real_positions() const;
  /// Of `taps` patches side by side at one position, those that are not all padding.
  Real real_taps(const Place& place, const isa::Taps& taps) const;
  Place place_of(Count position) const;
  /// The banks under the patch, for a source that lies `shift` further on.
  Touch touch(const BankMap& map, const Place& place, Bytes shift = 0) const;
  /// Where such a source begins.
  Bytes start(Bytes shift = 0) const { return byte_at(source_.address + shift, 0, 0).address; }
  /// From the first position's result to this one's.
  Bytes target_offset(const Place& place) const;

 private:
  /// A byte of the source, and whether the ring has moved it.
  struct Byte {
    Bytes address;
    bool wrapped;
  };

  /// Padding takes the place of the nearest byte that is not, so only the ring makes addresses
  /// fall.
  Byte byte_at(Bytes image, Bytes y, Bytes x) const;

  const isa::Positions& positions_;
  const isa::Source& source_;
  Patch patch_;
};

}  // namespace chiplane::fast
