#include "platform/platform.hpp"

#include <mutex>

#include "core/crew.hpp"
#include "fabric/kernel.hpp"
#include "platform/network.hpp"
#include "platform/sram_levels.hpp"
#include "platform/watchdog.hpp"
#include "spec/chip_programs.hpp"
#include "spec/error.hpp"
#include "spec/timing.hpp"
#include "spec/wait_classes.hpp"

namespace chiplane {
namespace {

/// Keeps the signature of every layer's output, and reports progress.
class Monitor : public CoreObserver {
 public:
  Monitor(const Job& job, const SystemSpec& system, const RunControl& control)
      : signatures(job.data.empty() ? 0 : job.host.inferences,
                   std::vector<Signature>(job.layer_names.size())),
        control_(control) {
    for (Count core = 0; const Program& program : job.programs) {
      const ArraySpec& array = system.core_spec(core++).array;
      const Count runs = program.runs(job.host.inferences);
      for (const Queue queue : kQueues) {
        for (Count number = 0; number < program.size(queue); ++number) {
          total_ += nominal_cycles(program, queue, number, array) * runs;
        }
      }
    }
  }

  void on_result(Count inference, std::size_t layer, Signature part) override {
    const std::scoped_lock lock(mutex_);
    signatures.at(inference).at(layer).add(part);
  }

  void on_progress(Cycles work) override {
    const std::scoped_lock lock(mutex_);
    done_ += work;
    if (done_ >= next_report_ || done_ == total_) {
      next_report_ = done_ + std::max<Cycles>(50'000, total_ / 1'000);
      control_.on_progress(real(done_) / real(total_));
    }
  }

  void on_complete(Count inference, std::span<const HostTask> tasks, const HostMemory& host) {
    const std::scoped_lock lock(mutex_);
    for (const HostTask& task : tasks) {
      signatures.at(inference).at(task.layer).add(0, host.inputs_of(task, inference));
    }
    control_.on_outputs(host.outputs_of(inference));
  }

  std::vector<std::vector<Signature>> signatures;

 private:
  const RunControl& control_;
  std::mutex mutex_;
  Cycles total_ = 0;
  Cycles done_ = 0;
  Cycles next_report_ = 0;
};

/// The cycles in which a layer holds the matrix unit, the vector unit or the host.
std::vector<Cycles> layer_cycles(const Job& job, const std::vector<Timeline>& timelines) {
  std::vector<Cycles> cycles(job.layer_names.size());
  for (std::size_t core = 0; core < timelines.size(); ++core) {
    for (const Queue unit : {Queue::Matrix, Queue::Vector}) {
      for (Count number = 0; const Span& span : timelines[core].spans[unit]) {
        cycles.at(job.programs[core].step(unit, number++).layer) += span.end - span.begin;
      }
    }
  }
  for (const HostTask& task : job.host_tasks) {
    cycles.at(task.layer) += task.cycles * job.host.inferences;
  }
  return cycles;
}

Span working_span(const std::vector<Timeline>& timelines) {
  Span all{kNever, 0};
  for (const Timeline& timeline : timelines) {
    for (const std::vector<Span>& spans : timeline.spans.values) {
      if (!spans.empty()) {
        all = {std::min(all.begin, spans.front().begin), std::max(all.end, spans.back().end)};
      }
    }
  }
  return all;
}

/// The inferences that each chip's replica took. A spare chip goes with the one before it, or else
/// with the first replica.
void note_replicas(const Job& job, const SystemSpec& system, Measurement& measurement) {
  const auto first = std::ranges::find(job.programs, false, &Program::empty);
  Count inferences = first == job.programs.end() ? 0 : first->runs(job.host.inferences);
  for (Count index = 0; ChipMeasurement & chip : measurement.chips) {
    for (const Program& program : programs_of(job, system, index++)) {
      if (!program.empty()) {
        inferences = program.runs(job.host.inferences);
        measurement.replicas = std::min(program.replicas, job.host.inferences);
      }
    }
    chip.inferences = inferences;
  }
}

std::vector<Timeline> finish(const Job& job, const SystemSpec& system, const Network& network,
                             const HostMemory& host) {
  const auto& chips = network.chips();
  std::vector<Timeline> timelines;
  for (Count number = 0; number < system.chips; ++number) {
    chips[number]->stop();
    for (Count index = 0; index < system.chip_spec(number).cores; ++index) {
      timelines.push_back(chips[number]->timeline(index));
    }
  }
  check_for_deadlock(job, timelines, system);
  // Every receive has retired, so each got exactly its bytes; what is left over was never asked
  // for.
  const auto whole = [](const HostMemory::Delivery& outputs) { return outputs.missing == 0; };
  if (!network.drained() || !std::ranges::all_of(host.inferences, whole)) {
    throw SimulationError("the bytes sent and the bytes received differ");
  }
  return timelines;
}

Measurement collect(const Job& job, const SystemSpec& system, const Network& network,
                    const HostMemory& host, std::optional<Recorder>& recorder) {
  const std::vector<Timeline> timelines = finish(job, system, network, host);
  // A microbenchmark may have no inputs or no outputs. Its instructions then mark that end.
  const Span work = working_span(timelines);
  const auto end_of = [&](const HostMemory::Delivery& outputs) {
    return job.host.output_bytes > 0 ? outputs.last : work.end;
  };
  const Span run{host.first_input == kNever ? work.begin : host.first_input,
                 end_of(std::ranges::max(host.inferences, {}, end_of))};
  const std::vector<CoreCycles> cycles = classify_cycles(job.programs, timelines, system, run);
  Measurement measurement{.start = run.begin,
                          .links = network.measure_links(),
                          .layer_cycles = layer_cycles(job, timelines)};
  for (const HostMemory::Delivery& outputs : host.inferences) {
    measurement.output_times.push_back(end_of(outputs) - run.begin);
  }
  for (std::size_t core = 0; const auto& chip : network.chips()) {
    measurement.chips.push_back(chip->measure());
    for (Count index = 0; index < measurement.chips.back().cores; ++index, ++core) {
      measurement.cores.push_back({cycles[core].matrix, cycles[core].vector,
                                   timelines[core].counters, chip->busiest_port(index)});
    }
  }
  note_replicas(job, system, measurement);
  if (recorder) {
    measurement.tracks = recorder->finish(timelines, host, run);
    measurement.sram = sram_levels(job, timelines, system, run);
  }
  return measurement;
}

/// The threads besides SystemC's that can be kept busy.
Count helpers_for(const Job& job, const RunControl& control) {
  const Count working = std::ranges::count_if(
      job.programs, [&](const Program& program) { return program.runs(job.host.inferences) > 0; });
  return std::min(control.threads, working) - 1;
}

/// SystemC searches all its modules and ports for each one that is destroyed, which with thousands
/// of cores outlasts the run. The process is about to end, so they are left to it.
void abandon(std::unique_ptr<Network>& network) {
  static std::unique_ptr<Network> abandoned;
  abandoned.swap(network);
}

}  // namespace

Measurement run_platform(Engine engine, const SystemSpec& system, const Job& job,
                         std::span<const std::filesystem::path> libraries,
                         const RunControl& control) {
  Measurement measurement;
  elaborate([&] {
    Monitor monitor(job, system, control);
    HostMemory host(job.host, job.host_tasks, job.data);
    host.on_complete = [&](Count inference) {
      monitor.on_complete(inference, job.host_tasks, host);
    };
    const Count helpers = engine == Engine::Rtl ? helpers_for(job, control) : 0;
    Crew crew(helpers);
    const RunSetup setup{
        system, job, engine, libraries, control, monitor, helpers > 0 ? &crew : nullptr};
    auto network = std::make_unique<Network>("network", setup, host);
    std::optional<Recorder> recorder;
    if (control.record) {
      network->attach(recorder.emplace(system, job));
    }
    run_kernel();
    measurement = collect(job, system, *network, host, recorder);
    measurement.signatures = std::move(monitor.signatures);
    // A waveform is complete only once its core is destroyed.
    if (!control.waves) {
      abandon(network);
    }
  });
  return measurement;
}

}  // namespace chiplane
