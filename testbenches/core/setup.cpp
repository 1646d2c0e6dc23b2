#include "core/setup.hpp"

#include "spec/core_shape.hpp"

namespace chiplane::bench {

Stage Setup::stage_at(Bytes sources, Bytes constants, Bytes targets) {
  // Only the targets are read before they are written, where a result has gaps.
  script.fill(Queue::Load, {targets, bench.random.bytes(Arena::kBytes)});
  return {bench.random, chip.array, Arena(sources), Arena(constants), Arena(targets)};
}

Stage Setup::separate_banks() { return stage_at(0, bank_bytes(chip), 2 * bank_bytes(chip)); }

void Setup::add_random_work(Stage& stage) {
  for (const Trial<isa::Matrix>& trial : random_matrix_chain(stage)) {
    add(trial);
    if (trial.instruction.raw != 0 && trial.instruction.hold == 0) {
      add(random_reload(stage, trial));
    }
  }
  add(random_vector(stage));
}

}  // namespace chiplane::bench
