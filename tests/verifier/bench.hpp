#pragma once

#include "verifier/verdict.hpp"

namespace chiplane {

/// Two chips of four cores with 4,096 bytes each, and a job to write by hand.
struct Bench {
  SystemSpec system{.chips = 2,
                    .chip = {.cores = 4,
                             .array = {.rows = 5, .cols = 7},
                             .sram = {.size = 4 * Bytes{4096}},
                             .dram = DramSpec{}}};
  Job job{.programs = std::vector<Program>(8, {.dram_extent = 10'000}),
          .layer_names = {"first", "second"}};

  std::string verdict() const { return verdict_on(job, system); }

  /// The result is valid until the next instruction of its queue.
  Transfer& add(Count core, Queue queue, Bytes address, Bytes bytes, Count peer = kHost) {
    return job.programs[core].transfers[queue].emplace_back(
        Transfer{{}, address, peer, {.run = bytes}});
  }

  /// Adds a transfer whose SRAM is its own: resident if it leaves, and never read if it arrives.
  Transfer& add_apart(Count core, Queue queue, Count peer = kHost, Bytes bytes = 16) {
    Program& program = job.programs[core];
    if (queue == Queue::Send || queue == Queue::Store) {
      program.resident = {{0, 64}};
      return add(core, queue, 0, bytes, peer);
    }
    const Bytes address = (queue == Queue::Load ? 2048 : 1024) + 32 * program.size(queue);
    Transfer& transfer = add(core, queue, address, bytes, peer);
    transfer.waits[queue] = 0;
    return transfer;
  }

  static auto group_of(std::initializer_list<Count> cores) {
    return std::make_shared<const std::vector<Count>>(cores);
  }
};

}  // namespace chiplane
