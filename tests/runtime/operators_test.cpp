// The operators that importers make, from the model to a finished run.

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "compiler/emit.hpp"
#include "runtime/random_graph.hpp"
#include "runtime/run.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

int graphs(int usual) {
  const char* wanted = std::getenv("CHIPLANE_RANDOM_CASES");
  return wanted == nullptr ? usual : std::atoi(wanted);
}

/// Follows the advice of does-not-fit messages: for the SRAM, and then for the DRAM.
SystemSpec system_with_room(const Model& model, Settings& settings) {
  for (int tries = 0; tries < 2; ++tries) {
    try {
      make_plan(model, edge_with(settings));
      break;
    } catch (const FitError& error) {
      const std::string message = error.what();
      const std::size_t advice = message.find("with chip.") + std::size("with");
      settings.push_back(message.substr(advice, message.find(';', advice) - advice));
    }
  }
  return edge_with(settings);
}

TEST_CASE("random graphs with views and several inputs verify on random systems") {
  const int seed = GENERATE(range(0, graphs(80)));
  RandomGraph random(seed, false);
  const Model model = random.network();
  Settings settings = random.system(model);
  const SystemSpec system = system_with_room(model, settings);
  INFO(fmt::format("seed {}: --set {}", seed, fmt::join(settings, " --set ")));
  CHECK(run(system, model, {.inferences = 2}).verified);
}

/// The instructions whose operands or results lie outside the SRAM.
template <class Encoding>
Count strays(const std::vector<Compute<Encoding>>& steps, Bytes sram) {
  return std::ranges::count_if(steps, [&](const Compute<Encoding>& step) {
    const Encoding& instruction = step.encoding;
    const isa::Positions& loops = instruction.positions;
    Bytes written = instruction.target + instruction.channels;
    for (const isa::Axis& axis : {loops.image, loops.y, loops.x}) {
      written += Bytes{axis.count - 1} * axis.target_step;
    }
    const Bytes read = instruction.source.address + instruction.source.y_limit +
                       Bytes{loops.image.count - 1} * loops.image.source_step;
    return std::min(instruction.target, instruction.source.address) < 0 ||
           std::max(written, read) > sram;
  });
}

/// How often the programs write each byte of the host's memory.
std::vector<int> host_writes(const Job& job) {
  std::vector<int> writes(job.host.scratch_address() + job.host.scratch_bytes);
  for (const Program& program : job.programs) {
    for (const Transfer& send : program.transfers[Queue::Send]) {
      for (Bytes offset = 0; send.peer == kHost && offset < send.remote.bytes(); ++offset) {
        ++writes.at(send.remote.address_of(offset));
      }
    }
  }
  return writes;
}

TEST_CASE("programs of timed operators stay in their memories and deliver each output once") {
  const int seed = GENERATE(range(0, graphs(150)));
  RandomGraph random(seed, true);
  const Model model = random.network();
  Settings settings = random.system(model);
  const SystemSpec system = system_with_room(model, settings);
  INFO(fmt::format("seed {}: --set {}", seed, fmt::join(settings, " --set ")));
  const Job job = emit(model, make_plan(model, system), system, 1);

  const Bytes sram = system.chip.sram.size;
  std::vector<Count> macs(model.layers.size());
  for (const Program& program : job.programs) {
    const auto add_macs = [&](const auto& step) { macs[step.layer] += macs_of(step.encoding); };
    std::ranges::for_each(program.matrix, add_macs);
    std::ranges::for_each(program.vector, add_macs);
    CHECK(strays(program.matrix, sram) + strays(program.vector, sram) == 0);
    for (const Queue queue : kQueues) {
      const bool to_dram = queue == Queue::Load || queue == Queue::Store;
      CHECK(std::ranges::all_of(program.transfers[queue], [&](const Transfer& transfer) {
        return transfer.remote.bytes() > 0 && transfer.address + transfer.remote.bytes() <= sram &&
               (!to_dram || transfer.remote.end() <= program.dram_extent);
      }));
    }
  }
  for (LayerId id = kInput; id < model.layers.size(); ++id) {
    CHECK(macs[id] == model.macs(id));
  }

  std::vector<int> wanted(job.host.input_bytes, 0);
  wanted.insert(wanted.end(), job.host.output_bytes, 1);
  for (const HostTask& task : job.host_tasks) {
    wanted.insert(wanted.end(), task.input_bytes, 1);
    wanted.insert(wanted.end(), task.output_bytes, 0);
  }
  CHECK(std::ranges::equal(host_writes(job), wanted));
}

}  // namespace
}  // namespace chiplane
