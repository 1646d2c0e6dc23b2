#include "fabric/kernel.hpp"
#include "fabric/link.hpp"
#include "harness/bench.hpp"
#include "pair/pair.hpp"

namespace chiplane::bench {
namespace {

constexpr const char* kSummary =
    "Joins two pairs of a MAC array and an SRAM by a link. The first computes a layer, the second\n"
    "computes another on what crosses, and both results are checked.";

constexpr Count kBatches = 4;
constexpr Cycles kPatience = 200'000;

// Where activations lie in both SRAMs. Each range shares a bank with another, or with the weights.
constexpr Bytes kSource = 1'001;
constexpr Bytes kTarget = 2'003;

// The link counts units of SystemC's time, of which a clock with two edges needs several a cycle.
constexpr Cycles kPeriod = RtlContext::kCyclePicoseconds;
constexpr Frequency kUnitsASecond{1e12};
const LinkSpec kLink{.width = 3, .payload = 24, .latency = Seconds{20e-9}, .credits = 2};

Layer random_layer(Random& random, Count inputs) {
  const Count outputs = random.between(8, 23);
  return {inputs, outputs, random.bytes(inputs * outputs)};
}

ByteString evaluate(const Layer& layer, const ByteString& vectors) {
  ByteString results;
  for (auto vector = vectors.begin(); vector != vectors.end(); vector += layer.inputs) {
    for (Count output = 0; output < layer.outputs; ++output) {
      int sum = 0;
      for (Count input = 0; input < layer.inputs; ++input) {
        sum += vector[input] * layer.weights[input * layer.outputs + output];
      }
      results.push_back(static_cast<std::uint8_t>(sum / 256 % 256));
    }
  }
  return results;
}

/// Each pair has a thread that computes and one that moves data. They work on successive batches
/// of vectors, so computing, sending and receiving overlap.
class System : public Node {
 public:
  System(const sc_core::sc_module_name& name, Bench& bench, RtlContext& context)
      : Node(name),
        bench_(bench),
        context_(context),
        vectors_(bench.random.between(3, 9)),
        first_layer_(random_layer(bench.random, bench.random.between(6, 23))),
        second_layer_(random_layer(bench.random, first_layer_.outputs)),
        input_(bench.random.bytes(kBatches * vectors_ * first_layer_.inputs)),
        first_("first", context, clock_, bench.random),
        second_("second", context, clock_, bench.random) {
    spawn([this] { compute(first_, first_layer_, supplied_, first_done_); });
    spawn([this] { supply_and_send(); });
    spawn([this] { compute(second_, second_layer_, received_, second_done_); });
    spawn([this] { receive_and_check(); });
    spawn([this] { keep_time(); });
  }

 private:
  // The threads look at the link on every cycle, so there is nothing to do when it wakes the node.
  void step(Cycles /*now*/) override {}

  void spawn(const std::function<void()>& body) {
    sc_core::sc_spawn([this, body] {
      try {
        next_cycle();
        body();
      } catch (const std::runtime_error&) {
        fail_kernel();
      }
    });
  }

  void next_cycle() { wait(clock_.posedge_event()); }
  void wait_until(const std::function<bool()>& condition) {
    while (!condition()) {
      next_cycle();
    }
  }

  void compute(Pair& pair, const Layer& layer, const Bytes& arrived, Count& batches) {
    pair.place(layer);
    for (; batches < kBatches; ++batches) {
      const Count first = batches * vectors_;
      wait_until([&] { return arrived >= (first + vectors_) * layer.inputs; });
      pair.compute(layer, vectors_, kSource + first * layer.inputs,
                   kTarget + first * layer.outputs);
    }
  }

  void supply_and_send() {
    first_.write(kSource, input_);
    supplied_ = std::ssize(input_);
    const Bytes batch_bytes = vectors_ * first_layer_.outputs;
    for (Bytes offset = 0; offset < kBatches * batch_bytes; offset += kLink.payload) {
      const Bytes length = std::min(kLink.payload, kBatches * batch_bytes - offset);
      wait_until([&] { return first_done_ * batch_bytes >= offset + length; });
      const Packet packet{.offset = offset, .data = first_.read(kTarget + offset, length)};
      wait_until([&] { return out_.has_credit(kernel_now()); });
      out_.send(packet, kernel_now());
    }
  }

  void receive_and_check() {
    const ByteString hidden = evaluate(first_layer_, input_);
    while (received_ < std::ssize(hidden)) {
      wait_until([&] { return in_.front(kernel_now()) != nullptr; });
      // A copy, since others arrive while it is written, and move the queue.
      const Packet packet = *in_.front(kernel_now());
      second_.write(kSource + packet.offset, packet.data);
      received_ += packet.size();
      in_.release(kernel_now());
    }
    expect_equal("the first layer's result", hidden, second_.read(kSource, std::ssize(hidden)));

    wait_until([&] { return second_done_ == kBatches; });
    const ByteString output = evaluate(second_layer_, hidden);
    expect_equal("the second layer's result", output, second_.read(kTarget, std::ssize(output)));
    sc_core::sc_stop();
  }

  // Each half of a cycle is recorded once its signals have settled.
  [[noreturn]] void keep_time() {
    for (;;) {
      const Cycles edge = kernel_now();
      bench_.cycle = edge / kPeriod;
      expect_at_most("cycles", kPatience, bench_.cycle);
      wait(to_time(kPeriod / 4));
      context_.sample(edge);
      wait(clock_.value_changed_event());
    }
  }

  Bench& bench_;
  RtlContext& context_;
  Count vectors_;  // in a batch
  Layer first_layer_;
  Layer second_layer_;
  ByteString input_;

  sc_core::sc_clock clock_{"clock", to_time(kPeriod)};
  Pair first_;
  Pair second_;
  Outlet out_{*this};
  Inlet in_{*this};
  Link link_{"link", kLink, kUnitsASecond, out_, in_};

  Bytes supplied_ = 0;
  Bytes received_ = 0;
  Count first_done_ = 0;  // batches
  Count second_done_ = 0;
};

void run(Bench& bench) {
  elaborate([&] {
    RtlContext context(bench.seed);
    System system("system", bench, context);
    if (bench.waves) {
      context.open_waves(*bench.waves);
    }
    run_kernel();
  });
}

}  // namespace
}  // namespace chiplane::bench

int main(int argc, char** argv) {
  using namespace chiplane::bench;
  return run_bench("pair_bench", kSummary, run, argc, argv);
}
