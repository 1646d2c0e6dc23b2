#pragma once

#include "verifier/byte_set.hpp"
#include "verifier/footprint.hpp"

namespace chiplane::verifier {

/// Follows what a core's SRAM holds through one inference. A write counts for its whole span.
class SramUse {
 public:
  explicit SramUse(const Core& core);

  const ByteSet& resident() const { return resident_; }

  /// Takes the instructions in an order in which they can start. Fails if one leaves the SRAM or
  /// writes resident weights.
  void add(const Place& place, const Footprint& footprint);
  /// Fails if one read bytes that were neither resident nor written by then.
  void require_written() const;

 private:
  struct BadRead {
    Place place;
    Extent bytes;
  };

  void note_write(const Place& place, const Access& access);
  void note_read(const Place& place, const Access& access);

  Bytes size_;
  ByteSet resident_;
  ByteSet filled_;  // resident or written
  std::optional<BadRead> bad_read_;
};

}  // namespace chiplane::verifier
