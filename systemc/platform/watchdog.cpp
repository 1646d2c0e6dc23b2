#include "platform/watchdog.hpp"

#include <fmt/format.h>

#include "spec/error.hpp"

namespace chiplane {
namespace {

Count retired(const Timeline& timeline, Queue queue) {
  const std::vector<Span>& spans = timeline.spans[queue];
  return std::count_if(spans.begin(), spans.end(), [](Span span) { return span.end != kNever; });
}

std::string what_holds(const Program& program, const Timeline& timeline, Queue queue,
                       Count number) {
  const PerQueue<Count> thresholds = program.thresholds(queue, number);
  for (const Queue other : kQueues) {
    const Count needed = thresholds[other];
    if (needed > retired(timeline, other)) {
      return fmt::format("its own {} instruction {}", name_of(other), needed - 1);
    }
  }
  if (queue == Queue::Matrix || queue == Queue::Vector) {
    return "nothing, yet does not finish";
  }
  if (queue == Queue::Load || queue == Queue::Store) {
    return "DRAM";
  }
  const Count peer = program.transfer(queue, number).peer;
  return fmt::format("{} from {}", queue == Queue::Send ? "a grant" : "data",
                     peer == kHost ? "the host" : fmt::format("chip {}", peer));
}

}  // namespace

void check_for_deadlock(const Job& job, const std::vector<Timeline>& timelines) {
  std::string waits;
  for (std::size_t chip = 0; chip < timelines.size(); ++chip) {
    const Program& program = job.programs[chip];
    for (const Queue queue : kQueues) {
      const Count number = retired(timelines[chip], queue);
      if (number < program.size(queue) * job.host.inferences) {
        waits += fmt::format("\n  chip {}: {} instruction {} (layer '{}') waits for {}", chip,
                             name_of(queue), number,
                             job.layer_names.at(program.step(queue, number).layer),
                             what_holds(program, timelines[chip], queue, number));
      }
    }
  }
  if (!waits.empty()) {
    throw SimulationError("deadlock:" + waits);
  }
}

}  // namespace chiplane
