#include "compiler/program_length.hpp"

#include <bit>

#include <fmt/format.h>

#include "compiler/program_builder.hpp"
#include "compiler/transfer_costs.hpp"
#include "config/message.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

Length exactly(Count instructions) { return {instructions, instructions}; }

/// The loops over a kernel's pieces that an operand changes with.
struct Changes {
  bool positions = false;
  bool channels = false;
  bool depths = false;
};

/// An operand is fetched once for each turn of the innermost loop that changes it.
Count count_fetches(const PieceCounts& counts, const Tile& tile, const Changes& with) {
  std::array loops{std::pair(counts.channels, with.channels),
                   std::pair(counts.positions, with.positions),
                   std::pair(counts.depths, with.depths)};
  if (tile.positions_outermost) {
    std::swap(loops[0], loops[1]);
  }
  Count fetches = 1;
  for (Count turns = 1; const auto& [count, changes] : loops) {
    turns *= count;
    fetches = changes && count > 1 ? turns : fetches;
  }
  return fetches;
}

Length computing_length(const Kernel& kernel, const PieceCounts& counts) {
  if (kernel.sweep.indirect) {
    return exactly(kernel.out.pixels() * counts.channels);
  }
  return kernel.kind == Kernel::Kind::Sweep
             ? exactly(counts.total() * std::ssize(kernel.sweep.passes))
             : Length{counts.total(), counts.total() * kernel.scale.area()};
}

/// Neighbouring tiles may instead read the same inputs, where the rest of a window is padding.
bool tiles_start_apart(const Kernel& kernel, const Tile& tile) {
  const auto along = [&](Count Pair::*axis, Count each, Count outputs, Count inputs) {
    const Count step = each * kernel.window.stride.*axis;
    const Count pad = kernel.window.pad_before.*axis;
    const Count last = ceil_div(outputs, each) - 1;
    return last == 0 || (step > pad && last * step - pad < inputs);
  };
  return kernel.scale.area() == 1 &&
         along(&Pair::y, tile.rows, kernel.out.rows.count, kernel.in.rows.count) &&
         along(&Pair::x, tile.cols, kernel.out.cols.count, kernel.in.cols.count);
}

Length input_fetches(const Kernel& kernel, const Tile& tile, const PieceCounts& counts) {
  if (kernel.kind == Kernel::Kind::Sweep || kernel.kind == Kernel::Kind::Product) {
    return {1, counts.total()};
  }
  // On the array, all the outputs of a group read the same inputs.
  const bool may_move = !kernel.on_array() || tile.groups < kernel.groups;
  const bool may_stay = kernel.on_array() && tile.channels < kernel.group_outputs();
  return {
      count_fetches(counts, tile, {tiles_start_apart(kernel, tile), may_move && !may_stay, true}),
      count_fetches(counts, tile, {true, may_move, true})};
}

Length weight_fetches(const Kernel& kernel, const Tile& tile, const PieceCounts& counts) {
  if (kernel.kind == Kernel::Kind::Matrix || kernel.kind == Kernel::Kind::Depthwise) {
    return exactly(count_fetches(counts, tile, {.channels = true, .depths = true}));
  }
  return {0, counts.total()};
}

Length staging_length(const Kernel& kernel, const KernelPlan& plan, const PieceCounts& counts) {
  Length length =
      plan.staged.weights == Tier::Sram ? Length{} : weight_fetches(kernel, plan.tile, counts);
  for (std::size_t n = 0; n < kernel.inputs.size(); ++n) {
    length += plan.staged.inputs.at(n) == Tier::Sram ? Length{}
                                                     : input_fetches(kernel, plan.tile, counts);
  }
  if (plan.staged.output != Tier::Sram && !kernel.provisional) {
    length += exactly(counts.positions * counts.channels);
  }
  return length;
}

/// Of one tensor, into the chip or out of it.
Count count_transfers(const Graph& graph, const ChipPlan& chip, LayerId id,
                      const SystemSpec& system) {
  const Bytes bytes = graph.tensors[id].bytes;
  return ceil_div(bytes, transfer_bytes(bytes, system)) *
         (chip.tensors.at(id).tier == Tier::Sram ? 1 : 2);
}

/// The instructions of each layer that the chip runs, or whose tensor it moves.
std::map<LayerId, Length> layer_lengths(const Graph& graph, const ChipPlan& chip,
                                        const SystemSpec& system) {
  const auto crossing = [&](LayerId id, bool happens) {
    return exactly(happens ? count_transfers(graph, chip, id, system) : 0);
  };
  std::map<LayerId, Length> lengths;
  for (const auto& [id, home] : chip.tensors) {
    const GraphTensor& tensor = graph.tensors[id];
    const bool faces_host = tensor.is_input || (tensor.is_output && chip.stage.has(id));
    lengths[id] += crossing(id, faces_host && home.tier != Tier::Host);
    lengths[id] += crossing(id, !tensor.is_input && id < chip.stage.first);
    lengths[id] += crossing(id, !tensor.is_input && tensor.last_reader >= chip.stage.end);
  }
  for (std::size_t index = graph.first_kernel[chip.stage.first];
       const KernelPlan& plan : chip.kernels) {
    const Kernel& kernel = graph.kernels[index++];
    Length& length = lengths[kernel.layer];
    if (kernel.kind == Kernel::Kind::Host) {
      length += crossing(kernel.inputs.front(), true);
      length += crossing(kernel.layer, graph.ends_layer(kernel));
    } else {
      const PieceCounts counts = count_pieces(kernel, plan.tile);
      length += computing_length(kernel, counts);
      length += staging_length(kernel, plan, counts);
    }
  }
  return lengths;
}

bool is_short_enough(const Model& model, const SystemSpec& system) {
  try {
    const Plan plan = make_plan(model, system);
    return std::ranges::all_of(plan.chips, [&](const ChipPlan& chip) {
      return program_length(plan.graph, chip, system).most <= kMostInstructions;
    });
  } catch (const FitError&) {
    return false;
  }
}

/// A power of two at which every program is sure to be short enough.
std::optional<Bytes> sram_for_short_programs(const Model& model, SystemSpec system) {
  const auto exponent = [](Bytes size) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size))) - 1;
  };
  int too_small = exponent(system.chip.sram.size);
  int enough = exponent(SramSpec::kLargest);
  const auto serves = [&](int power) {
    system.chip.sram.size = Bytes{1} << power;
    return is_short_enough(model, system);
  };
  if (enough == too_small || !serves(enough)) {
    return std::nullopt;
  }
  while (enough - too_small > 1) {
    const int middle = (too_small + enough) / 2;
    (serves(middle) ? enough : too_small) = middle;
  }
  return Bytes{1} << enough;
}

}  // namespace

Length program_length(const Graph& graph, const ChipPlan& chip, const SystemSpec& system) {
  Length total;
  for (const auto& [id, length] : layer_lengths(graph, chip, system)) {
    total += length;
  }
  return total;
}

void refuse_length(const Model& model, const Graph& graph, const ChipPlan& chip,
                   const SystemSpec& system) {
  const std::map<LayerId, Length> lengths = layer_lengths(graph, chip, system);
  const auto longest =
      std::ranges::max_element(lengths, {}, [](const auto& layer) { return layer.second.least; });
  const std::optional<Bytes> enough = sram_for_short_programs(model, system);
  throw InputError(fmt::format(
      "layer {} and the others of its chip need more than the limit of {} instructions an "
      "inference. {}",
      config::quote(model.layers[longest->first].name), kMostInstructions,
      enough ? fmt::format("They need few enough with chip.sram.size={}KiB", *enough / kKiB)
             : "More chips, more accumulators, or a smaller batch or input would need fewer"));
}

}  // namespace chiplane
