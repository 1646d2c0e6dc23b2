#pragma once

#include "core/fast/lane.hpp"
#include "generated/isa.hpp"
#include "spec/system.hpp"

namespace chiplane::fast {

/// A matrix or vector instruction as rounds of SRAM accesses. In a round the weight loader and the
/// stream of inputs work side by side, and the next round starts when both are done. Rounds that
/// are alike may be taken as one, with every burst that many times as long.
struct Schedule {
  struct Round {
    std::size_t loads_end;
    std::size_t stream_end;
    double least_until;  // the least cycles from the instruction's start to the round's end
  };

  std::vector<Burst> loads;
  std::vector<Burst> stream;
  std::vector<Round> rounds;
  Cycles drain = 0;  // from the last round to retirement
  Cycles mac_cycles = 0;
  Count macs = 0;

  /// Makes a round of the bursts added since the last.
  void end_round();
  void clear();
};

/// What a schedule is drawn up for.
struct Planning {
  ArraySpec array;
  BankMap banks;
  Count rounds = 1;  // to spend on an instruction, beyond one of each kind
  Count seed = 0;    // varies which of several rounds stands for them all
};

void plan(const isa::Matrix& instruction, const Planning& planning, Schedule& schedule);
void plan(const isa::Vector& instruction, const Planning& planning, Schedule& schedule);

/// Items [first, end) of a loop that are taken as one, and the item that stands for them.
struct Stratum {
  Count first;
  Count end;
  Count sample;

  Count count() const { return end - first; }
};

/// Cuts loops into equal strata. Samples lie ever elsewhere within theirs, by steps of the golden
/// ratio, so that they favour no tap or block.
class Stratifier {
 public:
  explicit Stratifier(Count seed) : draws_(static_cast<std::uint32_t>(seed)) {}

  template <class Visit>
  void for_each(Count items, Count most, Visit visit) {
    constexpr std::uint32_t kGolden = 0x9e37'79b9;
    const Count strata = std::min(items, std::max<Count>(1, most));
    for (Count index = 0, first = 0; index < strata; ++index) {
      const Count end = items * (index + 1) / strata;
      const double within = std::ldexp(static_cast<std::uint32_t>(++draws_ * kGolden), -32);
      visit(Stratum{first, end, first + static_cast<Count>(within * real(end - first))});
      first = end;
    }
  }

 private:
  std::uint32_t draws_;
};

}  // namespace chiplane::fast
