#include "compiler/place/bank_rivals.hpp"

namespace chiplane {
namespace {

using Operand = std::optional<std::size_t>;

/// Calls `visit(vector, matrix)` for each vector kernel and the matrix kernels on either side of
/// it.
template <class Visit>
void for_each_overlap(std::span<const BankUse> uses, Visit visit) {
  const BankUse* before = nullptr;
  std::vector<const BankUse*> between;
  for (const BankUse& use : uses) {
    if (use.kernel->on_array()) {
      for (const BankUse* vector : between) {
        visit(*vector, use);
      }
      between.clear();
      before = &use;
    } else {
      between.push_back(&use);
      if (before != nullptr) {
        visit(use, *before);
      }
    }
  }
}

}  // namespace

void add_rivals(std::vector<Allocation>& allocations, std::span<const BankUse> uses) {
  const auto add = [&](const Operand& a, const Operand& b) {
    if (a && b && a != b) {
      allocations[*a].rivals.push_back(*b);
      allocations[*b].rivals.push_back(*a);
    }
  };
  for (const BankUse& use : uses) {
    if (const Operand& input = use.inputs[0]; input && use.kernel->on_array()) {
      allocations[*input].weights.push_back(use.weights);
    }
    if (use.kernel->kind == Kernel::Kind::Product) {
      add(use.inputs[0], use.inputs[1]);
    }
    for (std::size_t n = 0; use.meets_transfers && n < use.kernel->inputs.size(); ++n) {
      add(use.inputs.at(n), use.output);
    }
  }
  for_each_overlap(uses, [&](const BankUse& vector, const BankUse& matrix) {
    for (std::size_t n = 0; n < vector.kernel->inputs.size(); ++n) {
      add(vector.inputs.at(n), matrix.inputs[0]);
    }
    add(vector.output, matrix.output);
  });
}

std::vector<double> cycles_lost_to_banks(std::span<const BankUse> uses,
                                         const std::vector<Allocation>& allocations,
                                         const Addresses& addresses, Bytes bank_bytes) {
  const auto place = [&](const Operand& operand) {
    return operand ? Range{addresses[*operand].value_or(0), allocations[*operand].bytes}
                   : Range{0, 0};
  };
  std::vector<double> lost;
  lost.reserve(uses.size());
  for (const BankUse& use : uses) {
    const Range input = place(use.inputs[0]);
    lost.push_back(use.weight_reads * same_bank_chance(use.weights, input, bank_bytes) +
                   use.transfer_cycles * same_bank_chance(place(use.output), input, bank_bytes));
  }
  // The vector unit stands while the array reads its bank. If it has less to do than the array, it
  // can make up for that beside its other neighbour.
  for_each_overlap(uses, [&](const BankUse& vector, const BankUse& matrix) {
    double chance = 0;
    for (std::size_t n = 0; n < vector.kernel->inputs.size(); ++n) {
      chance = std::max(chance, same_bank_chance(place(vector.inputs.at(n)),
                                                 place(matrix.inputs[0]), bank_bytes));
    }
    lost[&vector - uses.data()] += chance * std::min(vector.cycles / 2, matrix.cycles);
  });
  return lost;
}

}  // namespace chiplane
