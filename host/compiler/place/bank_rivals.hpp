#pragma once

#include "compiler/lower/kernel.hpp"
#include "compiler/place/allocate.hpp"

// A bank serves one read and one write a cycle, so what is used at once should lie apart.
namespace chiplane {

/// The allocations that a kernel works on. It has none for an operand that never is in SRAM.
struct BankUse {
  const Kernel* kernel = nullptr;
  std::array<std::optional<std::size_t>, 2> inputs;
  std::optional<std::size_t> output;
  Range weights{0, 0};
  bool meets_transfers = false;  // that write its input or read its output meanwhile

  double cycles = 0;
  double weight_reads = 0;
  double transfer_cycles = 0;  // that it loses to those if its input and output share a bank
};

/// Notes in `allocations` which are used at once. `uses` are in the order of their kernels.
void add_rivals(std::vector<Allocation>& allocations, std::span<const BankUse> uses);

/// An estimate for each kernel.
std::vector<double> cycles_lost_to_banks(std::span<const BankUse> uses,
                                         const std::vector<Allocation>& allocations,
                                         const Addresses& addresses, Bytes bank_bytes);

}  // namespace chiplane
