#include "compiler/program_length.hpp"

#include <catch2/catch.hpp>

#include "compiler/emit.hpp"
#include "support/refusal.hpp"
#include "support/scenario.hpp"

namespace chiplane {
namespace {

constexpr const char* kTimedSections =
    "[net]\nheight=24\nwidth=20\nchannels=40\n[conv]\nfilters=72\nsize=3\npad=1\nactivation=mish\n"
    "[custom]\n[deconv]\nfilters=9\nsize=3\nstride=2\n[softmax]\n";

Count instructions_in(const Program& program) {
  Count instructions = 0;
  for (const Queue queue : kQueues) {
    instructions += program.size(queue);
  }
  return instructions;
}

TEST_CASE("a program's length is within the bounds that its plan gives") {
  const Model model = GENERATE(model_of(kEveryOp), model_of("a,300,200,5000\nb,7,900,33\n"),
                               model_of(kTimedSections, {"workload.host_ops.custom=1us"}));
  const std::string size = GENERATE("16KiB", "64KiB", "4MiB");
  const SystemSpec system = edge_with({"chips=3", "chip.sram.size=" + size});
  const Plan plan = make_plan(model, system);
  const Job job = emit(model, plan, system, 1);
  for (std::size_t chip = 0; chip < plan.chips.size(); ++chip) {
    const Length length = program_length(plan.graph, plan.chips[chip], system);
    CHECK(length.least <= instructions_in(job.programs[chip]));
    CHECK(length.most >= instructions_in(job.programs[chip]));
  }
}

TEST_CASE("too long a program is known from the plan, and the SRAM that is advised serves") {
  const Model model = model_of("small,8,8,8\nlarge,16384,8192,8192\n");
  SystemSpec system = edge_with({"chips=1", "chip.sram.size=16KiB"});
  const Plan plan = make_plan(model, system);
  REQUIRE(program_length(plan.graph, plan.chips[0], system).least > 2'000'000);

  const std::string message = refusal_of([&] { emit(model, plan, system, 1); });
  REQUIRE_THAT(message, Catch::Contains("layer 'large'") && Catch::Contains("chip.sram.size="));
  system = edge_with({"chips=1", message.substr(message.find("chip.sram.size="))});
  CHECK(instructions_in(emit(model, make_plan(model, system), system, 1).programs[0]) <= 2'000'000);
}

}  // namespace
}  // namespace chiplane
