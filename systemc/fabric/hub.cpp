#include "fabric/hub.hpp"

#include <utility>

namespace chiplane {

void Hub::call(Count port, Cycles time) {
  if (time == kNever) {
    return;
  }
  const Count round = time == serving_.time ? serving_.round + (port > serving_.port ? 0 : 1) : 0;
  agenda_.push({time, round, port});
  if (serving_.time == kNever) {
    wake_at(time);
  }
}

bool Hub::has_credit(Outlet& outlet, Cycles now) {
  if (outlet.has_credit(now)) {
    return true;
  }
  call(outlet.port(), outlet.next_due(now));
  return false;
}

void Hub::step(Cycles now) {
  while (next_wake(now) == now) {
    const Turn turn = agenda_.top();
    agenda_.pop();
    if (std::exchange(serving_, turn) != turn) {
      serve(turn.port, now);
    }
  }
  serving_ = {};
}

}  // namespace chiplane
