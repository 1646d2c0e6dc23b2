#include "verifier/ledger.hpp"

namespace chiplane::verifier {

Retired Ledger::rivals_of(const Access& access) const {
  Retired rivals;
  for (auto stretch = std::prev(stretches_.upper_bound(access.bytes.first));
       stretch->first < access.bytes.end; ++stretch) {
    raise_to(rivals, access.writes ? stretch->second.touched : stretch->second.written);
  }
  return rivals;
}

Retired Ledger::add(const Access& access, Queue queue, std::int32_t count) {
  const auto after = stretches_.upper_bound(access.bytes.first);
  auto first = std::prev(after);
  if (first->first < access.bytes.first) {
    first = stretches_.emplace_hint(after, access.bytes.first, first->second);
  }

  Users all;
  auto next = first;
  while (next->first < access.bytes.end) {
    Users& users = (next++)->second;
    if (next->first > access.bytes.end) {
      next = stretches_.emplace_hint(next, access.bytes.end, users);
    }
    if (access.writes) {
      raise_to(all.touched, users.touched);
    }
    raise_to(all.written, users.written);
    users.touched[queue] = count;
  }
  if (!access.writes) {
    return all.written;
  }

  // What follows a write follows its rivals too, so its bytes need not be told apart.
  stretches_.erase(std::next(first), next);
  first->second = all;
  first->second.touched[queue] = first->second.written[queue] = count;
  return all.touched;
}

}  // namespace chiplane::verifier
