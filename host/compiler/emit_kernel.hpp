#pragma once

#include "compiler/plan.hpp"
#include "compiler/program_builder.hpp"
#include "compiler/ring.hpp"

namespace chiplane {

/// A kernel, and where its tensors lie. For one in SRAM only the address counts.
struct PlacedKernel {
  const Kernel& kernel;
  std::size_t number;  // in the graph
  const KernelPlan& plan;
  std::array<FarEnd, 2> inputs;
  FarEnd output;
};

/// Adds the instructions of every piece, with the transfers that stage its operands. `weights` goes
/// on from kernel to kernel, so that each can fetch during the one before.
void emit_kernel(const PlacedKernel& placed, const ArraySpec& array, Ring& weights,
                 ProgramBuilder& builder);

}  // namespace chiplane
