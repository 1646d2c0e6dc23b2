#pragma once

#include "spec/program.hpp"

namespace chiplane {

/// Where a transfer's bytes lie in SRAM. A dense transfer is one run.
struct Runs {
  Runs() = default;
  explicit Runs(const Transfer& transfer)
      : address(transfer.address),
        bytes(transfer.remote.bytes()),
        run(transfer.run > 0 ? transfer.run : bytes),
        pitch(transfer.run > 0 ? transfer.pitch : bytes) {}

  /// Where the byte that travels at `offset` lies.
  Bytes address_of(Bytes offset) const {
    return address + (offset < run ? offset : offset / run * pitch + offset % run);
  }

  Bytes address = 0;
  Bytes bytes = 0;
  Bytes run = 1;
  Bytes pitch = 1;
};

}  // namespace chiplane
