#include "core/fast/schedule.hpp"
#include "core/fast/sweep.hpp"
#include "spec/timing.hpp"

namespace chiplane::fast {
namespace {

/// The vector unit has one port for constants and inputs alike, so an instruction is one round.
/// A window's taps follow each other so closely that it is taken to need all their banks at once.
class VectorPlanner {
 public:
  VectorPlanner(const isa::Vector& instruction, const Planning& planning, Schedule& schedule)
      : instruction_(instruction),
        planning_(planning),
        bursts_(schedule.stream),
        lanes_(planning.array.cols),
        taps_(Count{instruction.taps_y.count} * instruction.taps_x.count),
        constant_rows_(vector_constant_rows(instruction)),
        duty_(real_share(instruction.positions, instruction.source, instruction.taps_y, instruction.taps_x)) {}

  void plan() {
    if (instruction_.indirect != isa::kIndirectNone) {
      read_rows(instruction_.offset_address, 1, 1);
      bursts_.push_back({1});
    }
    if (instruction_.op == isa::kVectorLookup) {
      read_rows(instruction_.constants, ceil_div(256, lanes_), 1);
    }

    const Count blocks = ceil_div(instruction_.channels, lanes_);
    const Count positions = count_of(instruction_.positions);
    if (positions == 1 && constant_rows_ == 0) {
      add_bursts(bursts_, 0, blocks, windows(1), [&](Count block) { return touch(block, 0); });
      return;
    }
    Stratifier(planning_.seed).for_each(blocks, planning_.rounds, [&](const Stratum& stratum) {
      const Count block = stratum.sample;
      read_rows(instruction_.constants + block * constant_rows_ * lanes_, constant_rows_,
                stratum.count());
      add_bursts(bursts_, 0, positions, windows(stratum.count()),
                 [&](Count position) { return touch(block, position); });
    });
  }

 private:
  void read_rows(Bytes address, Count rows, Count times) {
    add_bursts(bursts_, 0, rows, {real(times)}, [&](Count row) {
      return Touch{planning_.banks.of(address + row * lanes_, lanes_)};
    });
  }

  Burst windows(Count count) const {
    return {.cycles = real(count * taps_), .duty = duty_, .results = 1 / real(taps_)};
  }

  Touch touch(Count block, Count position) const {
    const auto span_of = [](const isa::Taps& taps) {
      return Bytes{taps.count - 1} * taps.source_step;
    };
    const Count channel = block * lanes_;
    const Count channels = std::min(lanes_, instruction_.channels - channel);
    const Sweep sweep(instruction_.positions, instruction_.source,
                      {.x = channel,
                       .length = span_of(instruction_.taps_x) + channels,
                       .reach = span_of(instruction_.taps_y)});
    const Sweep::Place place = sweep.place_of(position);
    const BankMap& map = planning_.banks;
    Touch found{sweep.banks(map, place),
                map.of(instruction_.target + sweep.target_offset(place) + channel, channels)};
    if (duty_ == 0) {
      found.banks = 0;
    } else if (instruction_.op == isa::kVectorAdd) {
      found.banks |=
          sweep.banks(map, place, instruction_.second_address - instruction_.source.address);
    }
    return found;
  }

  const isa::Vector& instruction_;
  const Planning& planning_;
  std::vector<Burst>& bursts_;
  Count lanes_;
  Count taps_;
  Count constant_rows_;  // read before each block
  double duty_;
};

}  // namespace

void plan(const isa::Vector& instruction, const Planning& planning, Schedule& schedule) {
  schedule.clear();
  schedule.drain = kVectorDrain;
  schedule.macs = macs_of(instruction);
  VectorPlanner(instruction, planning, schedule).plan();
  schedule.end_round();
}

}  // namespace chiplane::fast
