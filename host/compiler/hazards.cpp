#include "compiler/hazards.hpp"

#include <map>

namespace chiplane {
namespace {

using Waits = PerQueue<Count>;

void wait_also_for(Waits& waits, const Waits& more) {
  for (const Queue queue : kQueues) {
    waits[queue] = std::max(waits[queue], more[queue]);
  }
}

/// For every byte, the last instruction that wrote it, and the last of each queue to touch it
/// since.
class History {
 public:
  /// Notes that instruction number `count` of `queue`, counting from one, makes `access`.
  void record(const Access& access, Queue queue, Count count, Waits& waits) {
    const auto first = split_at(access.bytes.first);
    const auto end = split_at(access.bytes.end());
    for (auto stretch = first; stretch != end; ++stretch) {
      wait_also_for(waits, access.writes ? stretch->second.touched : stretch->second.written);
      stretch->second.touched[queue] = count;
    }
    if (access.writes) {
      first->second = {};
      first->second.written[queue] = first->second.touched[queue] = count;
      stretches_.erase(std::next(first), end);
    }
  }

 private:
  struct Users {
    Waits written = Step{}.waits;
    Waits touched = Step{}.waits;
  };

  std::map<Bytes, Users>::iterator split_at(Bytes address) {
    const auto holder = std::prev(stretches_.upper_bound(address));
    return stretches_.emplace_hint(holder, address, holder->second);
  }

  std::map<Bytes, Users> stretches_{{0, {}}};  // by first address
};

}  // namespace

std::vector<Waits> find_waits(const std::vector<Action>& actions) {
  PerQueue<Count> counts;
  for (const Action& action : actions) {
    --counts[action.queue];
  }

  // The first round stands for the inference before, whose instructions count up to zero.
  History history;
  std::vector<Waits> found(actions.size());
  for (int round = 0; round < 2; ++round) {
    for (std::size_t index = 0; index < actions.size(); ++index) {
      const Action& action = actions[index];
      const Count count = ++counts[action.queue];
      Waits& waits = found[index] = Step{}.waits;
      for (const Access& access : action.accesses) {
        history.record(access, action.queue, count, waits);
      }
      // A queue keeps its own order, except that inbound transfers overlap.
      if (action.queue != Queue::Receive && action.queue != Queue::Load) {
        waits[action.queue] = Step::kNoWait;
      }
    }
  }
  return found;
}

}  // namespace chiplane
