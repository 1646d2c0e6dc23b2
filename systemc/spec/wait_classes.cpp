#include "spec/wait_classes.hpp"

#include <map>

namespace chiplane {
namespace {

/// The last of an instruction's waits to be met.
struct LastWait {
  Queue queue = Queue::Matrix;
  Cycles met = 0;
};

/// A class that holds until some cycle.
struct Stretch {
  CycleClass kind;
  Cycles until;
};

LastWait last_wait(const Program& program, const Timeline& timeline, Queue queue, Count number) {
  LastWait last;
  const PerQueue<Count> thresholds = program.thresholds(queue, number);
  for (const Queue other : kQueues) {
    const Count needed = thresholds[other];
    if (needed > 0 && timeline.spans[other][needed - 1].end > last.met) {
      last = {other, timeline.spans[other][needed - 1].end};
    }
  }
  return last;
}

class Classifier {
 public:
  Classifier(const std::vector<Program>& programs, const std::vector<Timeline>& timelines,
             Count chip)
      : program_(programs[chip]), timeline_(timelines[chip]) {
    std::map<Count, Count> next_send;
    for (Count number = 0; number < std::ssize(timeline_.spans[Queue::Receive]); ++number) {
      const Count peer = program_.transfer(Queue::Receive, number).peer;
      Cycles ready = 0;
      if (peer != kHost) {
        Count& send = next_send[peer];
        while (programs[peer].transfer(Queue::Send, send).peer != chip) {
          ++send;
        }
        ready = last_wait(programs[peer], timelines[peer], Queue::Send, send++).met;
      }
      data_ready_.push_back(ready);
    }
  }

  CycleBreakdown classify(Queue unit, Span run) const {
    const CoreCounters& counters = timeline_.counters;
    CycleBreakdown classes;
    if (unit == Queue::Vector) {
      classes[CycleClass::Vector] = counters.vector_busy;
    } else {
      classes[CycleClass::Mac] = counters.mac;
      classes[CycleClass::WeightLoad] = counters.weight_wait;
      classes[CycleClass::SramConflict] = counters.bank_wait;
      classes[CycleClass::Pipeline] = counters.matrix_busy - classes.total();
    }

    Cycles time = run.begin;
    for (Count number = 0; const Span& span : timeline_.spans[unit]) {
      const LastWait wait = last_wait(program_, timeline_, unit, number++);
      while (time < wait.met) {
        const Stretch stretch = root_cause(wait.queue, time);
        const Cycles until = std::min(stretch.until, wait.met);
        classes[stretch.kind] += until - time;
        time = until;
      }
      classes[CycleClass::Pipeline] += span.begin - time;
      time = span.end;
    }
    classes[CycleClass::Idle] = run.end - time;
    return classes;
  }

 private:
  /// Why `queue` has not retired its oldest instruction at `time`.
  Stretch root_cause(Queue queue, Cycles time) const {
    const std::vector<Span>& spans = timeline_.spans[queue];
    const Count oldest = std::partition_point(spans.begin(), spans.end(),
                                              [&](const Span& span) { return span.end <= time; }) -
                         spans.begin();
    const LastWait wait = last_wait(program_, timeline_, queue, oldest);
    const bool blocked = time < wait.met;
    const Stretch stretch = blocked ? root_cause(wait.queue, time) : at_work(queue, oldest, time);
    return {stretch.kind, std::min(stretch.until, blocked ? wait.met : spans[oldest].end)};
  }

  Stretch at_work(Queue queue, Count number, Cycles time) const {
    switch (queue) {
      case Queue::Matrix: return {CycleClass::Pipeline, kNever};
      case Queue::Vector: return {CycleClass::Vector, kNever};
      case Queue::Load:
      case Queue::Store: return {CycleClass::Dram, kNever};
      default: break;
    }
    if (program_.transfer(queue, number).peer == kHost) {
      return {CycleClass::Host, kNever};
    }
    const bool sending = queue == Queue::Send;
    const Cycles peer_ready = sending ? timeline_.granted[number] : data_ready_[number];
    if (time < peer_ready) {
      return {sending ? CycleClass::Downstream : CycleClass::Upstream, peer_ready};
    }
    return {sending ? CycleClass::LinkOut : CycleClass::LinkIn, kNever};
  }

  const Program& program_;
  const Timeline& timeline_;
  std::vector<Cycles> data_ready_;  // for each receive, when its sender had the data
};

}  // namespace

std::vector<CycleBreakdown> classify_cycles(const std::vector<Program>& programs,
                                            const std::vector<Timeline>& timelines, Queue unit,
                                            Span run) {
  std::vector<CycleBreakdown> chips;
  chips.reserve(programs.size());
  for (Count chip = 0; chip < std::ssize(programs); ++chip) {
    chips.push_back(Classifier(programs, timelines, chip).classify(unit, run));
  }
  return chips;
}

}  // namespace chiplane
