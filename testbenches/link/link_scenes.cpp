#include "link/scene.hpp"

namespace chiplane::bench {
namespace {

/// A link in whole numbers, so that the bench's arithmetic is exact.
struct Lanes {
  Count width = 16;
  Count gigabits = 8;  // a second, on each lane
  Encoding encoding{1, 1};
  Bytes payload = 256;
  Bytes header = 0;
  Cycles latency = 10;
  Count credits = 1'000;

  LinkSpec spec() const {
    return {width,  {static_cast<double>(gigabits) * 1e9 / 8},        encoding, payload,
            header, to_seconds(static_cast<double>(latency), kClock), credits};
  }

  // Time on the lanes is counted in ticks, which divide both a cycle and a byte.
  Count ticks_a_cycle() const { return width * gigabits * encoding.data_bits; }
  Count ticks_a_byte() const { return 8 * encoding.wire_bits; }
};

Lanes random_lanes(Random& random) {
  return {.width = random.between(1, 40),
          .gigabits = random.between(1, 56),
          .encoding = random.pick<Encoding>({{1, 1}, {8, 10}, {64, 66}, {128, 130}}),
          .payload = random.between(1, 300),
          .header = random.between(0, 30),
          .latency = random.between(1, 300),
          .credits = random.pick({1, 2, 7, 1'000})};
}

/// A tensor crosses one link. Every packet and every credit must keep to the link's arithmetic:
/// exactly at an end that never stalls, and never early at one that does.
class Hop : public Scene {
 public:
  Hop(const sc_core::sc_module_name& name, Random& random, const Lanes& lanes, Bytes bytes,
      Pace sending = Pace::Full, Pace taking = Pace::Full)
      : Scene(name),
        lanes_(lanes),
        tensor_(random.bytes(bytes)),
        sending_(sending),
        taking_(taking),
        sender_("sender", random, sending),
        receiver_("receiver", random, taking),
        link_(lay(lanes.spec(), sender_.out, receiver_.in)) {
    sender_.add(packets_of({}, tensor_, lanes.payload));
  }

  const std::vector<Cycles>& arrivals() const { return receiver_.times; }

  void check(Bench& bench) const override {
    expect_equal("the tensor", tensor_, receiver_.data());
    Count lanes_free = 0;
    for (Count index = 0; const Packet& packet : receiver_.packets) {
      const Cycles sent = bench.cycle = sender_.times[index];
      const Cycles credit =
          index < lanes_.credits ? 0 : arrivals()[index - lanes_.credits] + lanes_.latency;
      expect_time("sending of packet " + std::to_string(index), sending_, credit, sent);

      lanes_free = std::max(lanes_free, sent * lanes_.ticks_a_cycle()) +
                   (lanes_.header + packet.size()) * lanes_.ticks_a_byte();
      bench.cycle = arrivals()[index];
      expect_time("arrival of packet " + std::to_string(index++), taking_,
                  ceil_div(lanes_free, lanes_.ticks_a_cycle()) + lanes_.latency, bench.cycle);
    }

    const Bytes on_wire = std::ssize(tensor_) + std::ssize(arrivals()) * lanes_.header;
    const LinkUsage usage = link_.usage();
    expect_equal("payload bytes", std::ssize(tensor_), usage.payload_bytes);
    expect_equal("wire bytes", on_wire, usage.wire_bytes);
    expect_equal("busy ticks", on_wire * lanes_.ticks_a_byte(),
                 std::llround(usage.busy_cycles * static_cast<double>(lanes_.ticks_a_cycle())));
  }

 private:
  static void expect_time(const std::string& what, Pace pace, Cycles earliest, Cycles found) {
    expect_at_least(what, earliest, found);
    if (pace == Pace::Full) {
      expect_equal(what, earliest, found);
    }
  }

  Lanes lanes_;
  ByteString tensor_;
  Pace sending_;
  Pace taking_;
  Sender sender_;
  Receiver receiver_;
  const Link& link_;
};

/// 256 packets of 256 + 16 bytes, on 16 lanes of 8 Gb/s coded 128b/130b, are 4,420 cycles' worth.
class Streaming : public Hop {
 public:
  explicit Streaming(Random& random)
      : Hop("streaming", random, {.encoding = {128, 130}, .header = 16}, 64 * kKiB) {}

  void check(Bench& bench) const override {
    Hop::check(bench);
    expect_equal("last arrival", 4'420 + 10, arrivals().back());
  }
};

class LongLatency : public Hop {
 public:
  LongLatency(Random& random, const Hop& at_10_ns)
      : Hop("latency_1010_ns", random, {.latency = 1'010}, 1'000), at_10_ns_(at_10_ns) {}

  void check(Bench& bench) const override {
    Hop::check(bench);
    expect_equal("delay of the first arrival", 1'000,
                 arrivals().front() - at_10_ns_.arrivals().front());
  }

 private:
  const Hop& at_10_ns_;
};

class FewCredits : public Hop {
 public:
  explicit FewCredits(Random& random)
      : Hop("two_credits", random, {.latency = 500, .credits = 2}, 10 * kKiB) {}

  void check(Bench& bench) const override {
    Hop::check(bench);
    for (const Cycles begin : arrivals()) {
      const auto in_round_trip = [&](Cycles time) { return time >= begin && time < begin + 1'000; };
      bench.cycle = begin;
      expect_at_most("bytes in a round trip", 512,
                     256 * std::count_if(arrivals().begin(), arrivals().end(), in_round_trip));
    }
  }
};

/// 4 GiB through a bare wire, where no packet takes a whole number of cycles.
class LongBurst : public Scene {
 public:
  explicit LongBurst(const sc_core::sc_module_name& name) : Scene(name) {}

  void check(Bench& bench) const override {
    constexpr Bytes kPacket = 4 * kKiB;
    const Lanes lanes{.width = 3, .encoding = {128, 130}};
    Wire wire(lanes.spec().bandwidth(), kClock);
    for (Bytes bytes = kPacket; bytes <= 4 * kGiB; bytes += kPacket) {
      bench.cycle = ceil_div(bytes * lanes.ticks_a_byte(), lanes.ticks_a_cycle());
      expect_equal("end of a packet", bench.cycle, wire.carry(0, kPacket));
    }
    expect_equal("bytes carried", 4 * kGiB, wire.carried());
  }
};

}  // namespace

void add_link_scenes(Scenes& scenes, Random& random) {
  for (const Count width : {3, 24, 1'024}) {
    const std::string name = "width_" + std::to_string(width);
    scenes.push_back(std::make_unique<Hop>(name.c_str(), random, Lanes{.width = width}, 1'000));
  }
  scenes.push_back(std::make_unique<Streaming>(random));
  auto at_10_ns = std::make_unique<Hop>("latency_10_ns", random, Lanes{}, 1'000);
  auto at_1010_ns = std::make_unique<LongLatency>(random, *at_10_ns);
  scenes.push_back(std::move(at_10_ns));
  scenes.push_back(std::move(at_1010_ns));
  scenes.push_back(std::make_unique<FewCredits>(random));
  scenes.push_back(std::make_unique<LongBurst>("four_gibibytes"));

  for (Count round = 0; round < 8; ++round) {
    for (const Pace sending : {Pace::Full, Pace::Stalling}) {
      for (const Pace taking : {Pace::Full, Pace::Stalling}) {
        const Lanes lanes = random_lanes(random);
        const Bytes bytes = random.between(1, 200 * lanes.payload);
        scenes.push_back(std::make_unique<Hop>(sc_core::sc_gen_unique_name("random_link"), random,
                                               lanes, bytes, sending, taking));
      }
    }
  }
}

}  // namespace chiplane::bench
