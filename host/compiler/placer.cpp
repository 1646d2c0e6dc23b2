#include "compiler/placer.hpp"

#include <numeric>

#include "compiler/transfer_costs.hpp"
#include "spec/core_shape.hpp"

namespace chiplane {
namespace {

class Placer {
 public:
  Placer(const StageTensors& tensors, const SystemSpec& system, Policy policy, TileChooser& tiles)
      : tensors_(tensors),
        tiles_(tiles),
        system_(system),
        chip_(system.chip),
        policy_(policy),
        allocations_(tensors.allocations(policy.buffering)),
        plan_{.stage = tensors.stage(),
              .kernels = std::vector<KernelPlan>(tensors.kernels().size())} {}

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
    if ((plan_.dram_extent > 0 || policy_.uses_host) && policy_.staging < least_staging_) {
      return Misfit{plan_.stage.first};
    }
    plan_.sram.weights = resident;
    plan_.sram.buffers = staging_in_use();
    plan_.sram_peak = plan_.sram.total();
    plan_.estimated_cycles += std::max(exposed_, lone_kernel_wait());
    return std::move(plan_);
  }

 private:
  /// Keeps first the weights that do the least work a byte, which streaming would stall the most.
  Bytes place_weights(Bytes room) {
    const std::span<const Kernel> kernels = tensors_.kernels();
    std::vector<std::size_t> order(kernels.size());
    std::iota(order.begin(), order.end(), 0);
    // Little of a gather's table is ever read.
    const auto reuse = [&](std::size_t index) {
      return std::pair{kernels[index].sweep.indirect, kernels[index].out.pixels()};
    };
    std::ranges::stable_sort(order, {}, reuse);

    Bytes resident = 0;
    for (const std::size_t index : order) {
      const Bytes bytes = weight_bytes(kernels[index], chip_.array);
      if (bytes == 0 || (system_.mapping.resident_weights && resident + bytes <= room)) {
        resident += bytes;
        plan_.kernels[index].weights = {Tier::Sram, chip_.core_sram() - resident};
      } else {
        plan_.kernels[index].weights = {Tier::Dram, plan_.dram_extent};
        plan_.dram_extent += bytes;
      }
    }
    return resident;
  }

  void place_tensors(const Addresses& in_sram) {
    std::vector<Allocation> spilled;
    std::vector<LayerId> spilled_ids;
    std::vector<Bytes> growth(plan_.stage.end + 1);
    for (std::size_t index = 0; index < allocations_.size(); ++index) {
      const Allocation& tensor = allocations_[index];
      const LayerId id = tensors_.ids()[index];
      if (tensors_.leaves_last(id)) {
        plan_.deferred.insert(id);
      }
      if (const std::optional<Bytes>& address = in_sram[index]) {
        plan_.tensors[id] = {Tier::Sram, *address};
        growth[tensor.life.first] += tensor.bytes;
        growth[tensor.life.end()] -= tensor.bytes;
      } else if (policy_.uses_host && tensors_.can_stay_at_host(id)) {
        plan_.tensors[id] = {Tier::Host};
        continue;
      } else {
        spilled.push_back({tensor.bytes, tensor.life});
        spilled_ids.push_back(id);
      }
      if (tensors_.arrives(id) || tensors_.leaves(id)) {
        plan_crossing(id, tensor.bytes, !in_sram[index]);
      }
    }
    std::partial_sum(growth.begin(), growth.end(), growth.begin());
    const auto peak = std::ranges::max_element(growth);
    plan_.sram = {.activations = *peak,
                  .layer = std::max<LayerId>(peak - growth.begin(), plan_.stage.first)};

    const Addresses in_dram = pack(spilled, std::numeric_limits<Bytes>::max());
    for (std::size_t index = 0; index < spilled.size(); ++index) {
      plan_.tensors[spilled_ids[index]] = {Tier::Dram,
                                           plan_.dram_extent + in_dram[index].value_or(0)};
    }
    plan_.dram_extent += extent(spilled, in_dram);
  }

  void plan_crossing(LayerId id, Bytes bytes, bool in_dram) {
    if (in_dram) {
      make_way_for(bytes);
    }
    const bool hidden = policy_.buffering == Buffering::Dedicated ||
                        (policy_.buffering == Buffering::Staggered && tensors_.crosses_midway(id));
    if (in_dram || !hidden) {
      exposed_ += exposed_transfers(id, bytes, in_dram);
    }
  }

  /// Lets a tensor of this size pass through the staging area.
  void make_way_for(Bytes bytes) {
    least_staging_ = std::max(least_staging_, 2 * transfer_bytes(bytes, system_));
    plan_.crossing_ring.count =
        std::min(policy_.staging, std::max(plan_.crossing_ring.count, bytes));
  }

  /// A tensor without a buffer of its own crosses its link while the chip waits.
  double exposed_transfers(LayerId id, Bytes bytes, bool in_dram) const {
    double cycles =
        link_cycles(bytes, tensors_.is_input(id) ? system_.host_link : system_.link, chip_.clock);
    if (in_dram) {
      cycles =
          std::max(cycles, real(bytes) / dram_bytes_per_cycle(chip_)) + real(dram_latency(chip_));
    }
    return (tensors_.arrives(id) ? cycles : 0) + (tensors_.leaves(id) ? cycles : 0);
  }

  /// A kernel that has a chip to itself frees its buffers a band at a time, so even a dedicated one
  /// is refilled while the chip waits.
  double lone_kernel_wait() const {
    if (plan_.kernels.size() > 1 || tensors_.kernels().front().kind == Kernel::Kind::Host) {
      return 0;
    }
    const Kernel& kernel = tensors_.kernels().front();
    const Tile& tile = plan_.kernels.front().tile;
    const PieceCounts counts = count_pieces(kernel, tile);
    const Count bands = tile.positions_outermost || counts.channels == 1 ? counts.positions : 1;
    return exposed_transfers(kernel.layer, kernel.out.bytes(), false) / real(bands);
  }

  bool place_kernel(const Kernel& kernel, KernelPlan& plan) {
    plan.staged = {.weights = plan.weights.tier, .output = plan_.tensors[kernel.layer].tier};
    for (std::size_t n = 0; n < kernel.inputs.size(); ++n) {
      plan.staged.inputs.at(n) = plan_.tensors[kernel.inputs[n]].tier;
    }
    if (kernel.kind == Kernel::Kind::Host) {
      place_host_call(kernel, plan);
      return true;
    }
    const std::optional<TileChoice> choice =
        tiles_.choose(kernel, plan.staged, policy_.staging, tensors_.paced(kernel));
    if (!choice) {
      return false;
    }
    plan.tile = choice->tile;
    const TileEstimate& estimate = choice->estimate;
    lay_rings(estimate.staging, plan);

    const Range weights = plan.staged.weights == Tier::Sram
                              ? Range{plan.weights.address, weight_bytes(kernel, chip_.array)}
                              : plan.weight_ring;
    const Range input = plan.staged.inputs[0] == Tier::Sram
                            ? Range{plan_.tensors[kernel.inputs[0]].address, kernel.in.bytes()}
                            : plan.input_rings[0];
    plan_.estimated_cycles +=
        estimate.cycles + estimate.weight_reads * bank_overlap(weights, input, bank_bytes(chip_)) *
                              bank_overlap(input, weights, bank_bytes(chip_));
    return true;
  }

  void place_host_call(const Kernel& kernel, KernelPlan& plan) {
    lay_rings({}, plan);
    if (plan.staged.inputs[0] != Tier::Sram) {
      make_way_for(kernel.in.bytes());
    }
    if (plan.staged.output != Tier::Sram) {
      make_way_for(kernel.out.bytes());
    }
  }

  /// Each ring starts in a bank of its own if there is room. The weights get all that is left and
  /// that they can use, to be fetched far ahead.
  void lay_rings(const StagingNeed& need, KernelPlan& plan) const {
    const auto next_bank = [&](Bytes address, Bytes needed_after) {
      const Bytes start = round_up(address, bank_bytes(chip_));
      return start + needed_after <= staging_.end() ? start : address;
    };
    plan.input_rings = {Range{staging_.first, need.inputs[0]},
                        Range{staging_.first + need.inputs[0], need.inputs[1]}};
    const Bytes output_banks = round_up(need.outputs, bank_bytes(chip_));
    plan.output_ring = {next_bank(plan.input_rings[1].end(), output_banks + need.weights),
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
      bottom =
          std::max(bottom, kernel.input_rings[1].end() - staging_.first + kernel.output_ring.count);
      top = std::max(top, kernel.weight_ring.count);
    }
    return std::min(policy_.staging, bottom + top);
  }

  const StageTensors& tensors_;
  TileChooser& tiles_;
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

}  // namespace

std::variant<ChipPlan, Misfit> place_under(const Policy& policy, const StageTensors& tensors,
                                           const SystemSpec& system, TileChooser& tiles) {
  return Placer(tensors, system, policy, tiles).place();
}

}  // namespace chiplane
