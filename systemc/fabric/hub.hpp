#pragma once

#include <queue>
#include <tuple>

#include "fabric/node.hpp"

namespace chiplane {

/// A node with too many ports to look at them all: it serves only those that are called. Within a
/// cycle it goes through them in rounds, in the order of their numbers, once each a round.
class Hub : public Node {
 protected:
  explicit Hub(const sc_core::sc_module_name& name) : Node(name) {}

  virtual void serve(Count port, Cycles now) = 0;
  /// Gives `port` its next turn from `time` on. A packet, or a credit that was lacking, calls its
  /// port by itself.
  void call(Count port, Cycles time) final;
  /// If it has none, its port is called when that may have changed.
  bool has_credit(Outlet& outlet, Cycles now);

 private:
  struct Turn {
    Cycles time = kNever;
    Count round = 0;
    Count port = 0;

    bool operator==(const Turn&) const = default;
    bool operator>(const Turn& other) const {
      return std::tie(time, round, port) > std::tie(other.time, other.round, other.port);
    }
  };

  void step(Cycles now) final;
  Cycles next_wake(Cycles /*now*/) const final {
    return agenda_.empty() ? kNever : agenda_.top().time;
  }

  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> agenda_;
  Turn serving_;  // at `kNever` between steps
};

}  // namespace chiplane
