#include "platform/platform.hpp"

#include "fabric/kernel.hpp"
#include "platform/chip.hpp"
#include "platform/watchdog.hpp"
#include "spec/error.hpp"
#include "spec/timing.hpp"
#include "spec/wait_classes.hpp"

namespace chiplane {
namespace {

/// Keeps the signature of every layer's output, and reports progress.
class Monitor : public CoreObserver {
 public:
  Monitor(const Job& job, const ArraySpec& array, const RunControl& control)
      : signatures(job.data.inputs.empty() ? 0 : job.host.inferences,
                   std::vector<Signature>(job.layer_names.size())),
        control_(control) {
    for (const Program& program : job.programs) {
      for (const Queue queue : kQueues) {
        for (Count number = 0; number < program.size(queue); ++number) {
          total_ += nominal_cycles(program, queue, number, array) * job.host.inferences;
        }
      }
    }
  }

  void on_result(Count inference, std::size_t layer, Count first,
                 std::span<const std::uint8_t> values) override {
    signatures.at(inference).at(layer).add(first, values);
  }

  void on_progress(Cycles work) override {
    done_ += work;
    if (done_ >= next_report_ || done_ == total_) {
      next_report_ = done_ + std::max<Cycles>(50'000, total_ / 1'000);
      control_.on_progress(real(done_) / real(total_));
    }
  }

  std::vector<std::vector<Signature>> signatures;

 private:
  const RunControl& control_;
  Cycles total_ = 0;
  Cycles done_ = 0;
  Cycles next_report_ = 0;
};

/// The cycles in which a layer holds the matrix unit, the vector unit or the host.
std::vector<Cycles> layer_cycles(const Job& job, const std::vector<Timeline>& timelines) {
  std::vector<Cycles> cycles(job.layer_names.size());
  for (std::size_t chip = 0; chip < timelines.size(); ++chip) {
    for (const Queue unit : {Queue::Matrix, Queue::Vector}) {
      for (Count number = 0; const Span& span : timelines[chip].spans[unit]) {
        cycles.at(job.programs[chip].step(unit, number++).layer) += span.end - span.begin;
      }
    }
  }
  for (const HostTask& task : job.host_tasks) {
    cycles.at(task.layer) += task.cycles * job.host.inferences;
  }
  return cycles;
}

Measurement collect(const Job& job, std::list<Chip>& chips, const HostMemory& host) {
  std::vector<Timeline> timelines;
  for (Chip& chip : chips) {
    chip.stop();
    timelines.push_back(chip.timeline());
  }
  check_for_deadlock(job, timelines);
  // Every receive has retired, so each got exactly its bytes; what is left over was never asked
  // for.
  const auto settled = [](const Chip& chip) { return chip.drained(); };
  const auto whole = [](const HostMemory::Delivery& outputs) { return outputs.missing == 0; };
  if (!std::ranges::all_of(chips, settled) || !std::ranges::all_of(host.inferences, whole)) {
    throw SimulationError("the bytes sent and the bytes received differ");
  }

  const Span run{host.first_input, host.inferences.back().last};
  const auto array = classify_cycles(job.programs, timelines, Queue::Matrix, run);
  const auto vector = classify_cycles(job.programs, timelines, Queue::Vector, run);
  Measurement measurement{
      .start = run.begin, .layer_cycles = layer_cycles(job, timelines), .outputs = host.outputs()};
  for (const HostMemory::Delivery& outputs : host.inferences) {
    measurement.output_times.push_back(outputs.last - run.begin);
  }
  for (std::size_t index = 0; const Chip& chip : chips) {
    ChipMeasurement& measured = measurement.chips.emplace_back(chip.measure());
    measured.cycles = array[index];
    measured.vector_cycles = vector[index];
    measured.counters = timelines[index++].counters;
  }
  return measurement;
}

}  // namespace

Measurement run_platform(Engine engine, const SystemSpec& system, const Job& job,
                         const std::filesystem::path& library, const RunControl& control) {
  Measurement measurement;
  elaborate([&] {
    Monitor monitor(job, system.chip.array, control);
    HostMemory host(job.host, job.host_tasks, job.data.inputs);
    std::list<Chip> chips;
    for (Count index = 0; index < system.chips; ++index) {
      chips.emplace_back(
          sc_core::sc_gen_unique_name("chip"),
          CoreSetup{system, job, index, engine, library, control, monitor, Dram::kPacketBytes},
          host);
      if (index > 0) {
        std::prev(chips.end(), 2)->join(chips.back());
      }
    }
    run_kernel();
    measurement = collect(job, chips, host);
    measurement.signatures = std::move(monitor.signatures);
  });
  return measurement;
}

}  // namespace chiplane
