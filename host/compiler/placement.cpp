#include "compiler/placement.hpp"

#include <numeric>

#include "compiler/stage_tensors.hpp"
#include "compiler/transfer_costs.hpp"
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
    staging_ = {limit, policy_.staging};
    streamed_weights_ = plan_.dram_extent;
    plan_.crossing_ring = {limit, 0};
    if (policy_.weights_first) {
      addresses = pack(allocations_, limit);
    }
    place_tensors(spread(allocations_, addresses, limit, bank_bytes(chip_)));

    for (std::size_t index = 0; index < plan_.kernels.size(); ++index) {
      if (!place_kernel(tensors_.kernels()[index], plan_.kernels[index])) {
        return Misfit{tensors_.kernels()[index].layer};
      }
    }
    if (plan_.dram_extent > 0 && policy_.staging < least_staging_) {
      return Misfit{plan_.stage.first};
    }
    plan_.sram_peak += resident + staging_in_use();
    plan_.estimated_cycles += std::max(exposed_, lone_kernel_wait());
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
      if (!address && (tensors_.arrives(id) || tensors_.leaves(id))) {
        least_staging_ =
            std::max(least_staging_, 2 * transfer_bytes(allocations_[index].bytes, system_));
        plan_.crossing_ring.count = std::min(
            policy_.staging, std::max(plan_.crossing_ring.count, allocations_[index].bytes));
      }
      if (!address || !policy_.dedicated) {
        exposed_ += exposed_transfers(id, allocations_[index].bytes, !address);
      }
    }
    plan_.dram_extent += extent(spilled, in_dram);
  }

  /// A tensor without a buffer of its own crosses its link while the chip waits.
  double exposed_transfers(LayerId id, Bytes bytes, bool in_dram) const {
    double cycles =
        link_cycles(bytes, id == kInput ? system_.host_link : system_.link, chip_.clock);
    if (in_dram) {
      cycles =
          std::max(cycles, real(bytes) / dram_bytes_per_cycle(chip_)) + real(dram_latency(chip_));
    }
    return (tensors_.arrives(id) ? cycles : 0) + (tensors_.leaves(id) ? cycles : 0);
  }

  /// A kernel that has a chip to itself frees its buffers a band at a time, so even a dedicated one
  /// is refilled while the chip waits.
  double lone_kernel_wait() const {
    if (plan_.kernels.size() > 1) {
      return 0;
    }
    const Kernel& kernel = tensors_.kernels().front();
    const Tile& tile = plan_.kernels.front().tile;
    const PieceCounts counts = count_pieces(kernel, tile);
    const Count bands = tile.positions_outermost || counts.channels == 1 ? counts.positions : 1;
    return exposed_transfers(kernel.layer, kernel.out.bytes(), false) / real(bands);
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

    const TileEstimate estimate = estimate_tile(kernel, plan.tile, plan.staged, chip_);
    lay_rings(estimate.staging, plan);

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

  /// Each ring starts in a bank of its own if there is room. The weights get all that is left and
  /// that they can use, to be fetched far ahead.
  void lay_rings(const StagingNeed& need, KernelPlan& plan) const {
    const auto next_bank = [&](Bytes address, Bytes needed_after) {
      const Bytes start = round_up(address, bank_bytes(chip_));
      return start + needed_after <= staging_.end() ? start : address;
    };
    plan.input_ring = {staging_.first, need.inputs};
    const Bytes output_banks = round_up(need.outputs, bank_bytes(chip_));
    plan.output_ring = {next_bank(plan.input_ring.end(), output_banks + need.weights),
                        need.outputs};
    const Bytes left = staging_.end() - next_bank(plan.output_ring.end(), need.weights);
    const Bytes ring =
        need.weights == 0 ? 0 : std::min(left, std::max(streamed_weights_, need.weights));
    plan.weight_ring = {staging_.end() - ring, ring};
  }

  /// Tensors use the staging area from its bottom, and weights from its top.
  Bytes staging_in_use() const {
    Bytes bottom = plan_.crossing_ring.count;
    Bytes top = 0;
    for (const KernelPlan& kernel : plan_.kernels) {
      bottom = std::max(bottom, kernel.input_ring.count + kernel.output_ring.count);
      top = std::max(top, kernel.weight_ring.count);
    }
    return std::min(policy_.staging, bottom + top);
  }

  const StageTensors& tensors_;
  const SystemSpec& system_;
  const ChipSpec& chip_;
  Policy policy_;
  std::vector<Allocation> allocations_;
  ChipPlan plan_;
  Range staging_;
  Bytes streamed_weights_ = 0;
  double exposed_ = 0;
  Bytes least_staging_ = 1;  // if anything lives in DRAM
};

std::vector<Policy> policies_for(const ChipSpec& chip) {
  std::vector<Policy> policies{{.dedicated = true}, {.dedicated = false}};
  if (!chip.dram) {
    return policies;
  }
  const Bytes sram = chip.core_sram();
  for (Bytes staging = sram; staging >= std::max(kKiB, sram / 64); staging /= 2) {
    for (const bool dedicated : {true, false}) {
      for (const bool weights_first : {true, false}) {
        policies.push_back({staging, dedicated, weights_first});
      }
    }
  }
  return policies;
}

/// The first layer whose live tensors no longer fit beside the weights so far. If there is none,
/// the stage fails by its last layer, when all the weights are in.
Misfit first_to_overflow(const StageTensors& tensors, const ChipSpec& chip) {
  const std::vector<Allocation> allocations = tensors.allocations(false);
  Bytes weights = 0;
  for (const Kernel& kernel : tensors.kernels()) {
    weights += weight_bytes(kernel, chip.array);
    Bytes live = 0;
    for (const Allocation& tensor : allocations) {
      live += tensor.life.overlaps({static_cast<Count>(kernel.layer)}) ? tensor.bytes : 0;
    }
    if (weights + live > chip.core_sram()) {
      return {kernel.layer};
    }
  }
  return {tensors.kernels().back().layer};
}

}  // namespace

std::variant<ChipPlan, Misfit> place_stage(const Graph& graph, Stage stage,
                                           const SystemSpec& system) {
  // Relaying a tensor keeps the pipeline in step, and is done wherever everything fits in SRAM.
  auto roomy = Placer(StageTensors(graph, stage, true), stage, system, {}).place();
  if (std::holds_alternative<ChipPlan>(roomy)) {
    return roomy;
  }

  const StageTensors tensors(graph, stage, false);
  // If none fits the DRAM, the one that comes nearest gives the size to suggest.
  const auto rank = [&](const ChipPlan& plan) {
    return std::pair{std::max(plan.dram_extent, system.chip.dram ? system.chip.dram->size : 0),
                     plan.estimated_cycles};
  };
  std::optional<ChipPlan> best;
  Misfit misfit;
  for (const Policy& policy : policies_for(system.chip)) {
    auto placed = Placer(tensors, stage, system, policy).place();
    if (ChipPlan* plan = std::get_if<ChipPlan>(&placed)) {
      if (!best || rank(*plan) < rank(*best)) {
        best = std::move(*plan);
      }
    } else if (policy.staging == system.chip.core_sram()) {
      misfit = std::get<Misfit>(placed);
    }
  }
  if (best) {
    return std::move(*best);
  }
  return system.chip.dram ? misfit : first_to_overflow(tensors, system.chip);
}

}  // namespace chiplane
