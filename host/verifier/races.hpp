#pragma once

#include "verifier/byte_set.hpp"
#include "verifier/ledger.hpp"

namespace chiplane::verifier {

/// Fails if two of a core's instructions touch a byte, one of them writes it, and neither has
/// certainly retired when the other starts. `retired` is what has when `place` starts.
class Races {
 public:
  /// Nothing may write `resident` in SRAM, nor anything but `stored` in DRAM.
  Races(const Core& core, const ByteSet& resident, const ByteSet& stored)
      : core_(core), resident_(resident), stored_(stored) {}

  /// Takes the first inference's instructions, in an order in which they can start.
  void add(const Place& place, const Footprint& footprint, Retired retired);
  /// Then checks one of the second inference against them all.
  void check_repeat(const Place& place, const Retired& retired) const;

 private:
  bool reads_constants(const Access& access) const;
  void compare(const Place& place, const Access& access, const Retired& retired,
               const Retired& rivals, std::string_view when) const;

  const Core& core_;
  const ByteSet& resident_;
  const ByteSet& stored_;
  Ledger sram_;
  Ledger dram_;
};

}  // namespace chiplane::verifier
