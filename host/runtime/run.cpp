#include "runtime/run.hpp"

#include <fmt/format.h>

#include "compiler/add_data.hpp"
#include "compiler/emit.hpp"
#include "config/message.hpp"
#include "model/rtl_support.hpp"
#include "platform/simulate.hpp"
#include "reference/generate.hpp"
#include "runtime/summary.hpp"
#include "runtime/verification.hpp"
#include "spec/core_shape.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

/// Real bytes cross the RTL, so this machine must hold them, several times over.
void check_size(const Model& model, Count inferences) {
  constexpr Bytes kLargestTensor = kGiB;
  constexpr Bytes kMostData = 4 * kGiB;
  Bytes each_inference = model.batch * model.sample_bytes();
  for (const LayerId id : model.outputs()) {
    each_inference += model.output_bytes(id);
  }
  for (LayerId id = kInput; id < model.layers.size(); ++id) {
    if (std::max(model.output_bytes(id), model.weights(id)) > kLargestTensor) {
      throw InputError(fmt::format("layer {} has a tensor of {} bytes; the RTL runs at most {}",
                                   config::quote(model.layers[id].name),
                                   std::max(model.output_bytes(id), model.weights(id)),
                                   exact_size(kLargestTensor)));
    }
  }
  if (const Bytes data = model.weights() + inferences * each_inference; data > kMostData) {
    throw InputError(fmt::format(
        "the weights, inputs and outputs of {} inferences take {} bytes; the RTL runs at most {}",
        inferences, data, exact_size(kMostData)));
  }
}

/// Each working core is Verilated with the whole SRAM of its size class.
void check_memory(const SystemSpec& system, const Job& job) {
  constexpr Bytes kMostSram = 16 * kGiB;
  const Count working = std::ranges::count_if(
      job.programs, [&](const Program& program) { return program.runs(job.host.inferences) > 0; });
  const Bytes each = sram_size_class(system.chip);
  if (working * each > kMostSram) {
    throw InputError(fmt::format(
        "{} working cores, each built with {} of SRAM, exceed the {} that the RTL runs; "
        "use --engine fast, or a smaller chip.sram.size",
        working, exact_size(each), exact_size(kMostSram)));
  }
}

void check_waves(const WaveRequest& waves, const Job& job, Count cores) {
  const auto works = [&](const Program& program) { return program.runs(job.host.inferences) > 0; };
  const std::span<const Program> chip = job.programs_of(waves.chip, cores);
  if (waves.core ? works(chip[*waves.core]) : std::ranges::any_of(chip, works)) {
    return;
  }
  const auto last = std::find_if(job.programs.rbegin(), job.programs.rend(), works);
  throw InputError(fmt::format(
      "{} has no work in this run, so it has no waveform; the last that has is {}",
      waves.core ? core_name(waves.chip * cores + *waves.core, cores) : core_name(waves.chip, 1),
      core_name(job.programs.rend() - last - 1, cores)));
}

/// A timeline keeps every instruction of every inference.
void check_length(const Job& job) {
  constexpr Count kMostInstructions = 50'000'000;
  Count each = 0;
  for (const Program& program : job.programs) {
    for (const Queue queue : kQueues) {
      each += program.replica == 0 ? program.size(queue) : 0;
    }
  }
  if (each * job.host.inferences > kMostInstructions) {
    throw InputError(fmt::format(
        "{} inferences of {} instructions each exceed the limit of {} in a run; run fewer",
        job.host.inferences, each, kMostInstructions));
  }
}

Measurement simulate_and_verify(const SystemSpec& system, const Model& model, const Plan& plan,
                                Job& job, const RunOptions& options) {
  const Parameters parameters = reference::generate_parameters(model, options.seed);
  std::vector<ByteString> inputs;
  for (Count inference = 0; inference < options.inferences; ++inference) {
    inputs.push_back(reference::generate_input(model, options.seed, inference));
  }
  add_data(job, model, parameters, plan, system, inputs);

  Verifier verifier(model, parameters, inputs);
  RunControl control = options.control;
  control.on_progress = [&](double share) {
    options.control.on_progress(share);
    verifier.keep_ahead_of(share);
  };
  Measurement measured = simulate(options.engine, system, job, control);
  const Cycles end = measured.start + measured.total_cycles();
  if (options.control.waves && options.control.waves->begin >= end) {
    options.control.on_notice(fmt::format("The waveform is empty: the run ended in cycle {}", end));
  }
  verifier.verify(measured);
  return measured;
}

}  // namespace

Result run(const SystemSpec& system, const Model& model, const RunOptions& options) {
  const Engine engine = options.engine;
  if (engine == Engine::Rtl) {
    require_rtl_support(model);
    check_size(model, options.inferences);
  }
  const Plan plan = make_plan(model, system);
  const Outline outline = outline_of(model, plan, system);
  Job job = emit(model, plan, system, options.inferences);
  check_length(job);
  if (engine == Engine::Rtl) {
    check_memory(system, job);
  }
  if (options.control.waves) {
    check_waves(*options.control.waves, job, system.chip.cores);
  }

  const Measurement measured = engine == Engine::Rtl
                                   ? simulate_and_verify(system, model, plan, job, options)
                                   : simulate(engine, system, job, options.control);
  verify_accounts(model, measured);

  Result result = summarise(system, model, outline, job, measured);
  result.engine = name_of(engine);
  result.seed = options.seed;
  if (engine == Engine::Rtl) {
    result.output_digest = digest_of(measured.outputs);
  }
  return result;
}

}  // namespace chiplane
