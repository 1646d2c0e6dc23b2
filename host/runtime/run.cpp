#include "runtime/run.hpp"

#include <fmt/format.h>

#include "compiler/add_data.hpp"
#include "compiler/arithmetic.hpp"
#include "compiler/emit.hpp"
#include "compiler/phases.hpp"
#include "platform/simulate.hpp"
#include "runtime/digest.hpp"
#include "runtime/equipment.hpp"
#include "runtime/generation.hpp"
#include "runtime/numerical_errors.hpp"
#include "runtime/replay.hpp"
#include "runtime/rtl_memory.hpp"
#include "runtime/summary.hpp"
#include "runtime/values.hpp"
#include "runtime/verification.hpp"
#include "spec/chip_programs.hpp"
#include "spec/error.hpp"
#include "verifier/lifetimes.hpp"
#include "verifier/verify.hpp"

namespace chiplane {
namespace {

void check_waves(const WaveRequest& waves, const Job& job, const SystemSpec& system) {
  const auto works = [&](const Program& program) { return program.runs(job.host.inferences) > 0; };
  const std::span<const Program> chip = programs_of(job, system, waves.chip);
  if (waves.core ? works(chip[*waves.core]) : std::ranges::any_of(chip, works)) {
    return;
  }
  const auto last = std::find_if(job.programs.rbegin(), job.programs.rend(), works);
  throw InputError(
      fmt::format("{} has no work in this run, so it has no waveform; the last that has is {}",
                  waves.core ? system.core_name(system.first_core(waves.chip) + *waves.core)
                             : fmt::format("chip {}", waves.chip),
                  system.core_name(job.programs.rend() - last - 1)));
}

/// What a run has measured and, under rtl, what reached the host.
struct Outcome {
  Measurement measured;
  std::optional<std::string> digest;
  ByteString received;  // only of a model with outputs of its own
};

Outcome simulate_and_verify(const SystemSpec& system, const Model& model, const Plan& plan,
                            Job& job, const Values& values, const RunOptions& options) {
  const auto& [parameters, inputs] = values;
  add_data(job, model, parameters, plan, system, inputs);

  const Arithmetic arithmetic = arithmetic_of(model, plan, system);
  Verifier verifier(model, parameters, arithmetic, inputs, options.inferences);
  RunControl control = options.control;
  double done = 0;
  control.on_progress = [&](double share) {
    options.control.on_progress(share);
    done = share;
  };
  control.spare_work = [&] { return verifier.step_ahead_of(done); };
  Digest digest;
  ByteString received;
  control.on_outputs = [&](std::span<const std::uint8_t> outputs) {
    verifier.take_outputs(outputs);
    digest.add(outputs);
    if (model.ports) {
      received.insert(received.end(), outputs.begin(), outputs.end());
    }
  };
  Measurement measured = simulate(options.engine, as_verilated(system, model), job, control);
  const Cycles end = measured.start + measured.total_cycles();
  if (options.control.waves && options.control.waves->begin >= end) {
    options.control.on_notice(fmt::format("The waveform is empty: the run ended in cycle {}", end));
  }
  verifier.verify(measured);
  return {std::move(measured), digest.text(), std::move(received)};
}

void check_engine(const Model& model, const RunOptions& options) {
  if (options.engine == Engine::Rtl) {
    const bool keeps_all = options.replay || model.ports;
    check_size(model, keeps_all ? options.inferences : 1);
  }
}

/// Values take long to make, so `values` is called last, and only for the RTL.
Result run_plan(const SystemSpec& system, const Model& model, const Plan& plan, RunOptions options,
                const std::function<Values(Count inferences)>& values) {
  const Engine engine = options.engine;
  const Outline outline = outline_of(model, plan, system);
  const Count replicas = outline.layout.replicas;
  if (options.reach_steady_state || (model.is_serial() && replicas * model.in_flight() > 1)) {
    options.inferences = std::max(options.inferences, 2 * replicas * model.in_flight());
    check_engine(model, options);
  }
  if (replicas > 1 && options.inferences < 2 * replicas) {
    options.control.on_notice(
        fmt::format("{} inferences cannot show the steady state of {} replicas, so the throughput "
                    "is understated; use --inferences {}",
                    options.inferences, replicas, 4 * replicas));
  }
  Job job = emit(model, plan, system, options.inferences);
  job.seed = options.seed;
  verify_programs(job, system);
  if (const auto why = engine == Engine::Rtl ? why_too_large_for_rtl(system, job) : std::nullopt) {
    throw InputError(*why);
  }
  if (options.control.waves) {
    check_waves(*options.control.waves, job, system);
  }
  if (options.control.record) {
    job.lifetimes = sram_lifetimes(job, system);
  }

  auto [measured, digest, received] =
      engine == Engine::Rtl
          ? simulate_and_verify(system, model, plan, job, values(options.inferences), options)
          : Outcome{simulate(engine, system, job, options.control)};
  verify_accounts(model, measured);

  Result result = summarise(system, model, outline, job, measured);
  result.engine = name_of(engine);
  result.seed = options.seed;
  result.output_digest = std::move(digest);
  result.received = std::move(received);
  if (options.control.record) {
    result.recording = {job.layer_names, std::move(measured.tracks), std::move(measured.sram.chips),
                        measured.sram.grain};
  }
  return result;
}

Result replay(const SystemSpec& system, const Model& whole, LayerRange range,
              const RunOptions& options) {
  const Excerpt part = excerpt_of(whole, range);
  check_engine(part.model, options);
  const Layout layout = layout_within(
      options.layout ? *options.layout : plan_layers(whole, system, std::nullopt).layout, part);
  const std::optional<std::string> obstacle =
      options.engine == Engine::Rtl ? why_unreachable(whole, part) : std::nullopt;
  if (obstacle && whole.ports) {
    throw InputError("the replayed layers cannot have the file's own values, since " + *obstacle);
  }

  const auto values = [&](Count inferences) {
    if (obstacle) {
      return generate_values(part.model, options.seed);
    }
    constexpr double kLongToEvaluate = 1e10;
    if (whole.mac_share({kInput, range.first}) * real(whole.macs()) > kLongToEvaluate) {
      options.control.on_notice("The reference is computing the inputs of the replayed layers");
    }
    // On like chips, only floats depend on the plan.
    const Arithmetic arithmetic =
        system.chip.array.has_floats() || !system.kinds.empty()
            ? arithmetic_of(whole, plan_layers(whole, system, options.layout), system)
            : Arithmetic{system.chip.array};
    return values_within(whole, arithmetic, part, options.seed, inferences);
  };
  Result result =
      run_plan(system, part.model, make_plan(part.model, system, layout), options, values);
  result.replay = {result.layers.front().name, result.layers.back().name};
  const std::vector<std::string> notes = replay_assumptions(whole, part, layout, system, obstacle);
  result.assumptions.insert(result.assumptions.begin(), notes.begin(), notes.end());
  return result;
}

}  // namespace

Result run(const SystemSpec& given, const Model& model, const RunOptions& options) {
  const SystemSpec system = equipped_for(given, model);
  if (model.request) {
    return run_request(system, model, options);
  }
  if (options.replay) {
    return replay(system, model, *options.replay, options);
  }
  check_engine(model, options);
  if (const auto wide = std::ranges::find_if(model.layers, &Layer::writes_sums);
      options.numerical_errors && wide != model.layers.end()) {
    throw InputError(
        fmt::format("--errors cannot follow the 32-bit sums that layer '{}' writes", wide->name));
  }
  const Plan plan = plan_layers(model, system, options.layout);
  Result result = run_plan(system, model, plan, options, [&](Count /*inferences*/) {
    return generate_values(model, options.seed);
  });
  if (options.numerical_errors && result.verified()) {
    options.control.on_notice("The reference is running the network in FP32");
    add_numerical_errors(result, model, arithmetic_of(model, plan, system));
  }
  return result;
}

}  // namespace chiplane
