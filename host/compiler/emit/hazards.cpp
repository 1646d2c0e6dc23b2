#include "compiler/emit/hazards.hpp"

namespace chiplane {

Hazards::Waits Hazards::add(Queue queue, const Accesses& accesses) {
  ++counts_[queue];
  Waits waits = Step{}.waits;
  for (const Access& access : accesses) {
    if (access.bytes.count > 0) {
      record(access, queue, waits);
    }
  }
  return waits;
}

void Hazards::wrap_around(const std::function<Waits&(Queue, Count)>& waits_of) const {
  for (const auto& [access, queue, count] : early_) {
    Waits& waits = waits_of(queue, count - 1);
    for (auto stretch = std::prev(stretches_.upper_bound(access.bytes.first));
         stretch->first < access.bytes.end(); ++stretch) {
      wait_for(stretch->second, access, queue, counts_, waits);
    }
  }
}

void Hazards::record(const Access& access, Queue queue, Waits& waits) {
  const Range& bytes = access.bytes;
  const auto after = stretches_.upper_bound(bytes.first);
  const auto first = stretches_.try_emplace(after, bytes.first, std::prev(after)->second);

  bool is_early = false;
  auto stretch = first;
  while (stretch->first < bytes.end()) {
    Users& users = stretch->second;
    if (++stretch; stretch->first > bytes.end()) {
      stretch = stretches_.emplace_hint(stretch, bytes.end(), users);
    }
    if (!access.writes || access.weave == 0 || access.weave != users.weave) {
      wait_for(users, access, queue, {}, waits);
    }
    is_early = is_early || users.written == 0;
    users.touched[queue] = counts_[queue];
  }

  if (is_early) {
    early_.push_back({access, queue, counts_[queue]});
  }
  if (access.writes) {
    first->second = {queue, counts_[queue], access.weave};
    first->second.touched[queue] = counts_[queue];
    stretches_.erase(std::next(first), stretch);
  }
}

/// `origin` is the count of each queue at which the waiting instruction's inference begins.
void Hazards::wait_for(const Users& users, const Access& access, Queue queue,
                       const PerQueue<std::int32_t>& origin, Waits& waits) {
  // A queue keeps its own order, except that inbound transfers overlap.
  const bool overlaps = queue == Queue::Receive || queue == Queue::Load;
  const auto wait = [&](Queue other, std::int32_t count) {
    if (count > 0 && (other != queue || overlaps)) {
      waits[other] = std::max<Count>(waits[other], count - origin[other]);
    }
  };
  if (!access.writes) {
    wait(users.writer, users.written);
    return;
  }
  for (const Queue other : kQueues) {
    wait(other, users.touched[other]);
  }
}

}  // namespace chiplane
