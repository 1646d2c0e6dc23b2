#include "compiler/placement.hpp"

#include <numeric>

#include "compiler/stage_tensors.hpp"
#include "spec/core_shape.hpp"

namespace chiplane {
namespace {

/// One way to share out the SRAM.
struct Policy {
  Bytes staging = 0;
  bool dedicated = true;
  bool weights_first = true;
};

/// Tries one policy on one stage.
class Placer {
 public:
  Placer(const StageTensors& tensors, Stage stage, const SystemSpec& system, Policy policy)
      : tensors_(tensors),
        system_(system),
        chip_(system.chip),
        policy_(policy),
        allocations_(tensors.allocations(policy.dedicated)),
        plan_{.stage = stage, .kernels = std::vector<KernelPlan>(tensors.kernels().size())} {}

  std::variant<ChipPlan, Misfit> place() && {
    const Bytes room = chip_.core_sram() - policy_.staging;
    Addresses addresses = pack(allocations_, room);
    const Bytes resident =
        place_weights(policy_.weights_first ? room : room - extent(allocations_, addresses));
    const Bytes limit = room - resident;
    plan_.staging = {limit, policy_.staging};
    if (policy_.weights_first) {
      addresses = pack(allocations_, limit);
    }
    place_tensors(spread(allocations_, addresses, limit, bank_bytes(chip_)));
    plan_.sram_peak += resident + policy_.staging;

    for (std::size_t index = 0; index < plan_.kernels.size(); ++index) {
      if (!place_kernel(tensors_.kernels()[index], plan_.kernels[index])) {
        return Misfit{tensors_.kernels()[index].layer};
      }
    }
    if (plan_.dram_extent > 0 && policy_.staging == 0) {
      return Misfit{plan_.stage.first};
    }
    return std::move(plan_);
  }

 private:
  /// Keeps first the weights that do the least work a byte, which streaming would stall the most.
  Bytes place_weights(Bytes room) {
    const std::span<const Kernel> kernels = tensors_.kernels();
    std::vector<std::size_t> order(kernels.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return kernels[a].out.pixels() < kernels[b].out.pixels();
    });

    Bytes resident = 0;
    for (const std::size_t index : order) {
      const Bytes bytes = weight_bytes(kernels[index], chip_.array);
      if (bytes == 0 || (system_.mapping.resident_weights && resident + bytes <= room)) {
        resident += bytes;
        plan_.kernels[index].weights = {false, chip_.core_sram() - resident};
      } else {
        plan_.kernels[index].weights = {true, plan_.dram_extent};
        plan_.dram_extent += bytes;
      }
    }
    return resident;
  }

  void place_tensors(const Addresses& in_sram) {
    std::vector<Allocation> spilled;
    std::vector<Bytes> live(plan_.stage.end);
    for (std::size_t index = 0; index < allocations_.size(); ++index) {
      const Allocation& tensor = allocations_[index];
      if (!in_sram[index]) {
        spilled.push_back(tensor);
        continue;
      }
      for (Count layer = tensor.life.first; layer < tensor.life.end(); ++layer) {
        plan_.sram_peak = std::max(plan_.sram_peak, live[layer] += tensor.bytes);
      }
    }

    const Addresses in_dram = pack(spilled, std::numeric_limits<Bytes>::max());
    for (std::size_t index = 0, next = 0; index < allocations_.size(); ++index) {
      const LayerId id = tensors_.ids()[index];
      const std::optional<Bytes>& address = in_sram[index];
      plan_.tensors[id] = address ? Home{false, *address}
                                  : Home{true, plan_.dram_extent + in_dram[next++].value_or(0)};
      if (!address || !policy_.dedicated) {
        plan_.estimated_cycles += exposed_transfers(id, allocations_[index].bytes, !address);
      }
    }
    plan_.dram_extent += extent(spilled, in_dram);
  }

  /// A tensor without a buffer of its own crosses its link while the chip waits.
  double exposed_transfers(LayerId id, Bytes bytes, bool in_dram) const {
    const double cycles =
        std::max(link_cycles(bytes, id == kInput ? system_.host_link : system_.link, chip_.clock),
                 in_dram ? real(bytes) / dram_bytes_per_cycle(chip_) : 0);
    return (tensors_.arrives(id) ? cycles : 0) + (tensors_.leaves(id) ? cycles : 0);
  }

  bool place_kernel(const Kernel& kernel, KernelPlan& plan) {
    plan.staged = {.weights = plan.weights.in_dram, .output = plan_.tensors[kernel.layer].in_dram};
    for (std::size_t operand = 0; operand < kernel.inputs.size(); ++operand) {
      plan.staged.inputs.at(operand) = plan_.tensors[kernel.inputs[operand]].in_dram;
    }
    const std::optional<Tile> tile =
        choose_tile(kernel, plan.staged, policy_.staging, tensors_.paced(kernel), chip_);
    if (!tile) {
      return false;
    }
    plan.tile = *tile;

    // The weights get all that is left, to be fetched far ahead, in banks of their own if they can.
    const TileEstimate estimate = estimate_tile(kernel, plan.tile, plan.staged, chip_);
    plan.input_ring = {plan_.staging.first, estimate.staging.inputs};
    plan.output_ring = {plan.input_ring.end(), estimate.staging.outputs};
    const Bytes weights_from =
        std::clamp(round_up(plan.input_ring.end(), bank_bytes(chip_)), plan.output_ring.end(),
                   plan_.staging.end() - estimate.staging.weights);
    plan.weight_ring = {weights_from, plan_.staging.end() - weights_from};

    const Range weights = plan.staged.weights
                              ? plan.weight_ring
                              : Range{plan.weights.address, weight_bytes(kernel, chip_.array)};
    const Range input = plan.staged.inputs[0]
                            ? plan.input_ring
                            : Range{plan_.tensors[kernel.inputs[0]].address, kernel.in.bytes()};
    plan_.estimated_cycles +=
        estimate.cycles + estimate.weight_reads * bank_overlap(weights, input, bank_bytes(chip_)) *
                              bank_overlap(input, weights, bank_bytes(chip_));
    return true;
  }

  const StageTensors& tensors_;
  const SystemSpec& system_;
  const ChipSpec& chip_;
  Policy policy_;
  std::vector<Allocation> allocations_;
  ChipPlan plan_;
};

std::vector<Policy> policies_for(const ChipSpec& chip) {
  std::vector<Policy> policies{{.dedicated = true}, {.dedicated = false}};
  if (!chip.dram) {
    return policies;
  }
  const Bytes sram = chip.core_sram();
  for (Bytes staging = sram; staging >= std::max(2 * transfer_bytes(chip), sram / 64);
       staging /= 2) {
    for (const bool dedicated : {true, false}) {
      for (const bool weights_first : {true, false}) {
        policies.push_back({staging, dedicated, weights_first});
      }
    }
  }
  return policies;
}

}  // namespace

std::variant<ChipPlan, Misfit> place_stage(const Graph& graph, Stage stage,
                                           const SystemSpec& system) {
  // Relaying a tensor keeps the pipeline in step, so it is forwarded only for want of room.
  auto roomy = Placer(StageTensors(graph, stage, true), stage, system, {}).place();
  if (std::holds_alternative<ChipPlan>(roomy)) {
    return roomy;
  }

  const StageTensors tensors(graph, stage, false);
  std::optional<ChipPlan> best;
  Misfit misfit;
  for (const Policy& policy : policies_for(system.chip)) {
    auto placed = Placer(tensors, stage, system, policy).place();
    if (ChipPlan* plan = std::get_if<ChipPlan>(&placed)) {
      if (!best || plan->estimated_cycles < best->estimated_cycles) {
        best = std::move(*plan);
      }
    } else if (policy.staging == 0 || policy.staging == system.chip.core_sram()) {
      misfit = std::get<Misfit>(placed);
    }
  }
  if (best) {
    return std::move(*best);
  }
  return misfit;
}

}  // namespace chiplane
