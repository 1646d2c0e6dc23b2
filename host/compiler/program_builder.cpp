#include "compiler/program_builder.hpp"

#include <fmt/format.h>

#include "spec/error.hpp"

namespace chiplane {
namespace {

constexpr std::size_t kMostInstructions = 2'000'000;

Range span_of(const Region& region) { return {region.address, region.end() - region.address}; }

Step& step_of(Program& program, Queue queue, std::size_t index) {
  switch (queue) {
    case Queue::Matrix: return program.matrix[index];
    case Queue::Vector: return program.vector[index];
    default: return program.transfers[queue][index];
  }
}

}  // namespace

void ProgramBuilder::compute(const Compute<isa::Matrix>& step, const Accesses& accesses) {
  add(Queue::Matrix, accesses);
  program_.matrix.push_back(step);
}

void ProgramBuilder::compute(const Compute<isa::Vector>& step, const Accesses& accesses) {
  add(Queue::Vector, accesses);
  program_.vector.push_back(step);
}

void ProgramBuilder::fetch(std::size_t layer, Bytes address, const FarEnd& source,
                           const Region& part, const Range& awaited) {
  transfer(source.is_dram ? Queue::Load : Queue::Receive, layer, address, source, part,
           source.is_dram && awaited.count == 0 ? span_of(part) : awaited);
}

void ProgramBuilder::put(std::size_t layer, Bytes address, const FarEnd& target,
                         const Region& part) {
  transfer(target.is_dram ? Queue::Store : Queue::Send, layer, address, target, part,
           target.peer == kHost ? span_of(part) : Range{0, 0});
}

/// `far_bytes` are those at the far end that order it among the chip's other transfers.
void ProgramBuilder::transfer(Queue queue, std::size_t layer, Bytes address, const FarEnd& far,
                              Region part, const Range& far_bytes) {
  const bool inbound = queue == Queue::Receive || queue == Queue::Load;
  Accesses accesses{{{address, part.bytes()}, inbound}};
  if (far_bytes.count > 0) {
    const Bytes base = far.address + (far.is_dram ? Access::kDramBase : Access::kHostBase);
    accesses.push_back({{base + far_bytes.first, far_bytes.count}, !inbound});
  }
  add(queue, accesses);
  part.address += far.address;
  program_.transfers[queue].push_back(
      {{.layer = layer}, address, far.peer, part, far.inference_step});
}

void ProgramBuilder::add(Queue queue, const Accesses& accesses) {
  if (actions_.size() == kMostInstructions) {
    throw InputError(fmt::format(
        "its chip needs more than the limit of {} instructions an inference; more SRAM, more "
        "accumulators or a smaller batch would need fewer",
        kMostInstructions));
  }
  actions_.push_back({queue, accesses});
}

Program ProgramBuilder::finish() && {
  const std::vector<PerQueue<Count>> waits = find_waits(actions_);
  PerQueue<std::size_t> next;
  for (std::size_t index = 0; index < actions_.size(); ++index) {
    const Queue queue = actions_[index].queue;
    step_of(program_, queue, next[queue]++).waits = waits[index];
  }

  // A stride can leave some bytes unread. They still belong to the inference, which therefore does
  // not leave the chip before they are done.
  Step& last = step_of(program_, actions_.back().queue, next[actions_.back().queue] - 1);
  for (const Queue queue : kQueues) {
    if (queue != actions_.back().queue && program_.size(queue) > 0) {
      last.waits[queue] = program_.size(queue);
    }
  }
  return std::move(program_);
}

}  // namespace chiplane
