#pragma once

#include "spec/program.hpp"

// How finely the fast engine follows one inference of one queue. Where the work has more parts, it
// takes several that are alike as one, so its cost does not grow with their number.
namespace chiplane::fast {

/// The rounds to spend on each instruction of a unit, beyond one of each kind.
inline Count rounds_of_an_instruction(const Program& program, Queue unit) {
  constexpr Count kRounds = 8'192;
  return kRounds / std::max<Count>(1, program.size(unit));
}

/// The most that travels as one train, for the transfers of `queue`.
inline Bytes train_bytes(const Program& program, Queue queue) {
  Bytes bytes = 0;
  for (const Transfer& transfer : program.transfers[queue]) {
    bytes += transfer.remote.bytes();
  }
  // DRAM serves a load in one piece anyway, but lets it in between any two packets of a store.
  constexpr Count kStoreTrains = 8'192;
  constexpr Count kLinkTrains = 1'024;
  return queue == Queue::Load ? bytes
                              : bytes / (queue == Queue::Store ? kStoreTrains : kLinkTrains);
}

}  // namespace chiplane::fast
