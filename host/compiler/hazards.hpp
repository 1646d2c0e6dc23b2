#pragma once

#include "compiler/box.hpp"
#include "spec/program.hpp"

namespace chiplane {

/// Bytes that an instruction touches. DRAM's addresses follow SRAM's, and the host's follow DRAM's.
struct Access {
  static constexpr Bytes kDramBase = Bytes{1} << 32;
  static constexpr Bytes kHostBase = Bytes{1} << 62;

  Range bytes;
  bool writes = false;
};

using Accesses = std::vector<Access>;

/// An instruction in the order in which one queue could run them all.
struct Action {
  Queue queue = Queue::Matrix;
  Accesses accesses;
};

/// For each action, the waits under which the queues may run side by side, inference after
/// inference, and give what that order gives. Each waits only for earlier ones, so none can wait
/// for ever.
std::vector<PerQueue<Count>> find_waits(const std::vector<Action>& actions);

}  // namespace chiplane
