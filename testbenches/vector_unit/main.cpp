#include <Vvector_unit.h>
#include <vector_unit_parameters.h>

#include "harness/block_clock.hpp"
#include "harness/struct_port.hpp"
#include "model/vector_model.hpp"
#include "pins/verilated_block.hpp"
#include "spec/timing.hpp"
#include "stimulus/trials.hpp"

namespace chiplane::bench {
namespace {

using vector_unit::kLanes;
using Word = std::array<std::uint8_t, kLanes>;

constexpr const char* kSummary =
    "Runs random instructions of every kind on the vector unit while its reads and writes are\n"
    "granted at random, and checks every write and the timing rule.";
constexpr std::array kOpNames = {"sum", "max", "add", "depthwise", "combine", "lookup"};
constexpr ArraySpec kArray{.cols = kLanes};

/// Plays the sequencer and the SRAM to a vector unit.
class Rig {
 public:
  explicit Rig(Bench& bench)
      : bench_(bench),
        context_(bench.seed),
        rtl_(context_, "vector_unit"),
        memory_(bench.random.bytes(3 * Arena::kBytes)),
        read_stalls_(bench.random),
        write_stalls_(bench.random) {
    if (bench.waves) {
      context_.open_waves(*bench.waves);
    }
    rtl_.rst_ni = rtl_.start_i = rtl_.read_grant_i = rtl_.write_grant_i = 0;
    constexpr Cycles kResetCycles = 8;
    while (bench.cycle < kResetCycles) {
      tick();
    }
    rtl_.rst_ni = 1;
  }

  void run(const Trial<isa::Vector>& trial, Pace pace) {
    for (const auto& [address, bytes] : trial.operands) {
      std::copy(bytes.begin(), bytes.end(), &memory_[address]);
    }
    const std::vector<Segment> writes =
        run_vector(trial.instruction, kLanes, [&](Bytes address) { return memory_.at(address); });
    const Cycles rule = vector_cycles(trial.instruction, kArray);

    const Cycles start = bench_.cycle;
    write_port(rtl_.instruction_i, port_words(trial.instruction));
    rtl_.start_i = 1;
    tick();
    std::span<const Segment> rest = writes;
    for (Cycles stalled = 0; rtl_.done_o == 0;) {
      expect_equal("busy", 1, rtl_.busy_o);
      expect_at_most("cycles without a stall", rule - 1, bench_.cycle - start - stalled);
      stalled += serve(rest, pace) ? 0 : 1;
    }
    expect_equal("writes still owed when done", 0, std::ssize(rest));
    expect_at_least("cycles", rule, bench_.cycle - start);
    tick();
  }

  void idle() {
    write_port(rtl_.instruction_i, bench_.random.junk<isa::Vector>());
    tick();
    expect_equal("busy, done or a request while idle", 0,
                 rtl_.busy_o | rtl_.done_o | rtl_.read_valid_o | rtl_.write_valid_o);
  }

 private:
  /// One cycle of the SRAM. Returns whether it granted all that was asked.
  bool serve(std::span<const Segment>& writes, Pace pace) {
    rtl_.read_grant_i = !read_stalls_.next(pace) && rtl_.read_valid_o != 0;
    rtl_.write_grant_i = !write_stalls_.next(pace) && rtl_.write_valid_o != 0;
    const bool granted =
        rtl_.read_grant_i == rtl_.read_valid_o && rtl_.write_grant_i == rtl_.write_valid_o;

    if (rtl_.write_grant_i != 0) {
      expect_at_least("writes owed at a write", 1, std::ssize(writes));
      expect_equal("address of a write", writes.front().address, rtl_.write_address_o);
      expect_equal("length of a write", std::ssize(writes.front().bytes), rtl_.write_length_o);
      Word data{};
      read_port(rtl_.write_data_o, data);
      expect_equal("a write", writes.front().bytes, std::span{data}.first(rtl_.write_length_o));
      writes = writes.subspan(1);
    }

    auto data = bench_.random.junk<Word>();
    if (rtl_.read_grant_i != 0) {
      expect_at_least("length of a read", 1, rtl_.read_length_o);
      expect_at_most("length of a read", kLanes, rtl_.read_length_o);
      expect_at_most("address of a read", std::ssize(memory_) - rtl_.read_length_o,
                     rtl_.read_address_o);
      std::copy_n(&memory_[rtl_.read_address_o], rtl_.read_length_o, data.begin());
    }
    tick();
    write_port(rtl_.read_data_i, data);
    return granted;
  }

  void tick() {
    end_cycle(bench_, context_, [&](bool level) {
      rtl_.clk_i = level;
      rtl_.evaluate();
    });
    rtl_.start_i = rtl_.read_grant_i = rtl_.write_grant_i = 0;
    write_port(rtl_.read_data_i, bench_.random.junk<Word>());
  }

  Bench& bench_;
  RtlContext context_;
  VerilatedBlock<Vvector_unit> rtl_;
  ByteString memory_;
  Stalls read_stalls_;
  Stalls write_stalls_;
};

void run(Bench& bench) {
  Rig rig(bench);
  Stage stage{bench.random, kArray, Arena(0), Arena(Arena::kBytes), Arena(2 * Arena::kBytes)};
  for (Count round = 0; round < 30; ++round) {
    for (isa::Word op = 0; op < std::ssize(kOpNames); ++op) {
      bench.scene = kOpNames[op];
      rig.run(random_vector(stage, op), round % 3 == 0 ? Pace::Full : Pace::Stalling);
      while (bench.random.one_in(2)) {
        rig.idle();
      }
    }
  }
}

}  // namespace
}  // namespace chiplane::bench

int main(int argc, char** argv) {
  using namespace chiplane::bench;
  return run_bench("vector_unit_bench", kSummary, run, argc, argv);
}
