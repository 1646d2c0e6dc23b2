#include "compiler/program_builder.hpp"

#include <fmt/format.h>

#include "spec/error.hpp"

namespace chiplane {
namespace {

constexpr std::size_t kMostInstructions = 2'000'000;

Step& step_of(Program& program, Queue queue, std::size_t index) {
  switch (queue) {
    case Queue::Matrix: return program.matrix[index];
    case Queue::Vector: return program.vector[index];
    default: return program.transfers[queue][index];
  }
}

}  // namespace

void ProgramBuilder::transfer(Queue queue, const Transfer& transfer) {
  const bool inbound = queue == Queue::Receive || queue == Queue::Load;
  const Region& remote = transfer.remote;
  Action action{queue, {{{transfer.address, remote.bytes()}, inbound}}};
  if (queue == Queue::Load || queue == Queue::Store) {
    action.accesses.push_back(
        {{Access::kDramBase + remote.address, remote.end() - remote.address}, !inbound});
  }
  program_.transfers[queue].push_back(transfer);
  add(std::move(action));
}

void ProgramBuilder::dram(Queue queue, std::size_t layer, Bytes address, const Region& remote) {
  transfer(queue, {{.layer = layer}, address, kHost, remote});
}

void ProgramBuilder::add(Action action) {
  if (actions_.size() == kMostInstructions) {
    throw InputError(fmt::format(
        "its chip needs more than the limit of {} instructions an inference; more SRAM, more "
        "accumulators or a smaller batch would need fewer",
        kMostInstructions));
  }
  actions_.push_back(std::move(action));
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
