#include <algorithm>
#include <utility>

#include "harness/block_clock.hpp"
#include "pins/sram_block.hpp"

namespace chiplane::bench {
namespace {

using sram::kBankRows;
using sram::kBanks;
using sram::kWordBytes;
using Request = SramBlock::Request;

constexpr const char* kSummary =
    "Reads and writes the SRAM from all ports at once, at any alignment and at several sizes, and\n"
    "checks every grant and every byte.";
constexpr Cycles kCyclesASize = 5'000;

/// A flat array of bytes, and the rule that the lowest-numbered port gets a bank.
class SramModel {
 public:
  explicit SramModel(Count bank_rows)
      : bank_bytes_(bank_rows * 2 * kWordBytes), bytes_(kBanks * bank_bytes_) {}

  Bytes bank_bytes() const { return bank_bytes_; }
  Bytes size() const { return std::ssize(bytes_); }

  /// Checks one cycle: the grants within it, and the data at the start of the next.
  void step(const SramBlock::Inputs& inputs, const SramBlock::Outputs& during,
            const SramBlock::Outputs& after) {
    check_grants("read", inputs.reads, during.read_grants);
    check_grants("write", inputs.writes, during.write_grants);
    for (std::size_t port = 0; port < inputs.reads.size(); ++port) {
      if (const Request& read = inputs.reads[port]; during.read_grants[port]) {
        expect_equal("read port " + std::to_string(port),
                     std::span{bytes_}.subspan(read.address, read.length),
                     std::span{after.read_data[port]}.first(read.length));
      }
    }

    // Reads see a write from the second cycle after its grant.
    for (const auto& [write, data] : std::exchange(landing_, {})) {
      std::copy_n(data.begin(), write.length, &bytes_[write.address]);
    }
    for (std::size_t port = 0; port < inputs.writes.size(); ++port) {
      if (during.write_grants[port]) {
        landing_.emplace_back(inputs.writes[port], inputs.write_data[port]);
      }
    }
  }

 private:
  void check_grants(const std::string& kind, std::span<const Request> requests,
                    std::span<const bool> found) const {
    std::array<bool, kBanks> taken{};
    for (std::size_t port = 0; port < requests.size(); ++port) {
      const auto [valid, address, length] = requests[port];
      const Count first = address / bank_bytes_;
      const Count last = (address + length - 1) / bank_bytes_;
      const bool granted = valid && !taken[first] && !taken[last];
      expect_equal("grant of " + kind + " port " + std::to_string(port), granted, found[port]);
      if (granted) {
        taken[first] = taken[last] = true;
      }
    }
  }

  Bytes bank_bytes_;
  ByteString bytes_;
  std::vector<std::pair<Request, SramBlock::Word>> landing_;
};

/// Half of all requests lie near the edge of a bank, where they also meet each other's bytes.
Request random_request(Random& random, const SramModel& model, bool stalled) {
  if (stalled) {
    return {false, random.junk<std::uint32_t>(), random.junk<std::uint32_t>()};
  }
  const Bytes length = random.one_in(3) ? kWordBytes : random.between(1, kWordBytes);
  const Bytes edge = random.between(0, kBanks) * model.bank_bytes();
  const Bytes address = random.one_in(2) ? edge + random.between(-2 * kWordBytes, kWordBytes)
                                         : random.between(0, model.size());
  return {true, static_cast<std::uint32_t>(std::clamp<Bytes>(address, 0, model.size() - length)),
          static_cast<std::uint32_t>(length)};
}

void run_size(Bench& bench, RtlContext& context, SramBlock& sram, Count bank_rows) {
  Random& random = bench.random;
  bench.scene = std::to_string(bank_rows) + " rows a bank";
  SramModel model(bank_rows);
  SramBlock::Inputs inputs{.clock = true, .bank_rows = static_cast<std::uint32_t>(bank_rows)};
  const auto cycle = [&] {
    inputs.write_data = random.junk<decltype(inputs.write_data)>();
    const SramBlock::Outputs during = sram.evaluate(inputs);
    SramBlock::Outputs after{};
    end_cycle(bench, context, [&](bool level) {
      inputs.clock = level;
      after = sram.evaluate(inputs);
    });
    model.step(inputs, during, after);
  };

  for (std::uint32_t address = 0; address < model.size(); address += kWordBytes) {
    inputs.writes[0] = {true, address, kWordBytes};
    cycle();
  }
  inputs.writes[0].valid = false;
  cycle();

  std::vector<Stalls> stalls;
  while (stalls.size() < inputs.reads.size() + inputs.writes.size()) {
    stalls.emplace_back(random);
  }
  for (Cycles count = 0; count < kCyclesASize; ++count) {
    auto port_stalls = stalls.begin();
    for (Request& request : inputs.reads) {
      request = random_request(random, model, port_stalls++->next());
    }
    for (Request& request : inputs.writes) {
      request = random_request(random, model, port_stalls++->next());
    }
    cycle();
  }
}

void run(Bench& bench) {
  RtlContext context(bench.seed);
  SramBlock sram(context, "sram");
  if (bench.waves) {
    context.open_waves(*bench.waves);
  }
  for (const Count rows : {kBankRows, Count{1}, Count{bench.random.between(2, kBankRows - 1)}}) {
    run_size(bench, context, sram, rows);
  }
}

}  // namespace
}  // namespace chiplane::bench

int main(int argc, char** argv) {
  using namespace chiplane::bench;
  return run_bench("sram_bench", kSummary, run, argc, argv);
}
