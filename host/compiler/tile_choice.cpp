#include "compiler/tile_choice.hpp"

#include <cmath>

#include "compiler/transfer_costs.hpp"
#include "spec/core_shape.hpp"
#include "spec/timing.hpp"

namespace chiplane {
namespace {

/// The size of the fewest equal parts of `total` that are no larger than `most`.
Count even_part(Count total, Count most) {
  return ceil_div(total, ceil_div(total, std::clamp<Count>(most, 1, total)));
}

/// The cycles of a piece with the average number of positions.
Cycles piece_cycles(const Kernel& kernel, const Tile& tile, const Piece& piece, bool staged_input,
                    Count positions, const ArraySpec& array) {
  const Pair& taps = kernel.window.kernel;
  const isa::Positions loops{{1}, {1}, {static_cast<isa::Word>(positions)}};
  const auto word = [](Count value) { return static_cast<isa::Word>(value); };
  if (!kernel.on_array()) {
    const bool add = kernel.kind == Kernel::Kind::Add;
    return vector_cycles({.op = kernel.has_weights() ? isa::kVectorDepthwise : isa::kVectorSum,
                          .positions = loops,
                          .taps_y = {word(taps.y)},
                          .taps_x = {word(add ? 2 : taps.x)},
                          .channels = word(tile.channels)},
                         array);
  }
  const Bytes pitch = (staged_input ? piece.in : kernel.in).pixel_bytes();
  const bool one_run = kernel.window.dilation.x * pitch == tile.depth;
  return matrix_cycles({.positions = loops,
                        .taps_y = {word(taps.y)},
                        .taps_x = {word(one_run ? 1 : taps.x)},
                        .run = word(one_run ? taps.x * tile.depth : tile.depth),
                        .groups = {word(tile.groups)},
                        .channels = word(tile.channels),
                        .weight_pitch = word(array.cols),
                        .hold = tile.depth < kernel.group_inputs() ? 1 : 0},
                       array);
}

/// The bytes of DRAM time that moving `part` of `tensor` costs.
double dram_cost(const Box& tensor, const Box& part) {
  const Region region = Buffer{0, tensor}.region_of(part);
  return real(region.bytes() / region.run * round_up(region.run, DramSpec::kAccessBytes));
}

/// Tiles of at most `most` positions: whole images or rows if they fit, and a square.
std::array<Tile, 2> position_shapes(const Box& out, Count most) {
  const Count cols = even_part(out.cols.count, most);
  const Count rows = cols < out.cols.count ? 1 : even_part(out.rows.count, most / cols);
  const bool whole = cols == out.cols.count && rows == out.rows.count;
  const Count side = even_part(out.rows.count, static_cast<Count>(std::sqrt(real(most))));
  return {Tile{whole ? even_part(out.images.count, most / (rows * cols)) : 1, rows, cols},
          Tile{1, side, even_part(out.cols.count, most / side)}};
}

/// Ever smaller slices of the channels, from at most `most` outputs of a group.
std::vector<Tile> channel_shapes(const Kernel& kernel, Count most, const ArraySpec& array) {
  const Count outputs = kernel.group_outputs();
  Tile tile{.groups = kernel.groups,
            .channels = std::min(outputs, round_up(most, array.cols)),
            .depth = kernel.on_array() ? kernel.group_inputs() : 1};
  std::vector<Tile> shapes{tile};
  while (true) {
    if (tile.groups > 1) {
      tile.groups = ceil_div(tile.groups, 2);
    } else if (tile.channels > array.cols) {
      tile.channels = round_up(ceil_div(tile.channels, 2), array.cols);
    } else if (tile.channels > 1 && !kernel.has_weights()) {
      tile.channels = ceil_div(tile.channels, 2);
    } else if (tile.depth > 1) {
      const Count half = ceil_div(tile.depth, 2);
      tile.depth = tile.depth > array.rows ? round_up(half, array.rows) : half;
    } else {
      return shapes;
    }
    shapes.push_back(tile);
  }
}

struct Limits {
  Count positions;
  Count channels;
};

Limits limits_of(const Kernel& kernel, bool paced, const ArraySpec& array) {
  const Count pixels = kernel.out.pixels();
  if (kernel.on_array()) {
    // A band must still be long enough to hide the loading of the next weights, twice over.
    const Count band = std::max(ceil_div(pixels, 4), 2 * ceil_div(array.rows, array.load_rows));
    return {std::min(array.accumulators, paced ? band : pixels), kernel.group_outputs()};
  }
  constexpr Count kBands = 8;
  constexpr Count kLeastVectors = 64;  // so that starting an instruction costs little
  const Count channels = kernel.group_outputs();
  return {std::max(ceil_div(pixels, kBands), kLeastVectors),
          pixels > 1 ? channels : std::max(ceil_div(channels, kBands), kLeastVectors * array.cols)};
}

}  // namespace

TileEstimate estimate_tile(const Kernel& kernel, const Tile& tile, const Staged& staged,
                           const ChipSpec& chip) {
  const PieceCounts counts = count_pieces(kernel, tile);
  const Piece piece = largest_piece(kernel, tile, chip.array);
  const Cycles each = piece_cycles(kernel, tile, piece, staged.inputs[0],
                                   ceil_div(kernel.out.pixels(), counts.positions), chip.array);
  const double compute = real(each + kIssueGap) * real(counts.total());
  const Bytes weights = weight_bytes(kernel, chip.array);
  TileEstimate estimate{.cycles = compute,
                        .weight_reads = kernel.on_array()
                                            ? real(counts.positions) * real(weights) /
                                                  real(chip.array.cols * chip.array.load_rows)
                                            : 0};
  if (!staged.any()) {
    return estimate;
  }

  // A staged piece is fetched again unless the instruction before used the same one.
  const bool shares_input = kernel.on_array() && kernel.groups == 1 && counts.depths == 1 &&
                            (tile.positions_outermost || counts.positions == 1);
  const bool shares_weights =
      counts.depths == 1 && (!tile.positions_outermost || counts.channels == 1);
  const Count input_loads = shares_input ? counts.positions : counts.total();
  const Count weight_loads = shares_weights ? counts.channels : counts.total();
  const Count stores = counts.positions * counts.channels;

  double first_bytes = 0;
  double all_bytes = 0;
  const auto stage = [&](bool is_staged, Bytes bytes, double cost, Count times) {
    first_bytes += is_staged ? cost : 0;
    all_bytes += is_staged ? cost * real(times) : 0;
    return is_staged ? bytes * std::min<Count>(times, 2) : 0;
  };
  const Bytes slice_bytes = piece.slice.weights.count;
  for (const bool is_staged : staged.inputs) {
    estimate.staging.inputs +=
        stage(is_staged, piece.in.bytes(), dram_cost(kernel.in, piece.in), input_loads);
  }
  estimate.staging.weights = stage(staged.weights, slice_bytes, real(slice_bytes), weight_loads);
  estimate.staging.outputs =
      stage(staged.output, piece.out.bytes(), dram_cost(kernel.out, piece.out), stores);

  // With two buffers, a piece's fetch, latency and use must fit in the time of two pieces.
  const double moving = all_bytes / dram_bytes_per_cycle(chip);
  const double latency = real(dram_latency(chip));
  const Count fetches =
      std::max(staged.input_count() > 0 ? input_loads : 0, staged.weights ? weight_loads : 0);
  estimate.cycles = std::max({compute, moving, (compute + moving + latency * real(fetches)) / 2}) +
                    first_bytes / dram_bytes_per_cycle(chip);
  return estimate;
}

std::optional<Tile> choose_tile(const Kernel& kernel, const Staged& staged, Bytes budget,
                                bool paced, const ChipSpec& chip) {
  const Limits limits = limits_of(kernel, paced && !staged.any(), chip.array);
  std::vector<Tile> slices = channel_shapes(kernel, limits.channels, chip.array);
  if (!staged.any()) {
    slices.resize(1);
  }

  std::optional<Tile> best;
  double best_cycles = 0;
  for (Count most = std::min(limits.positions, kernel.out.pixels()); most > 0; most /= 2) {
    for (const Tile& shape : position_shapes(kernel.out, most)) {
      for (const Tile& slice : slices) {
        for (const bool positions_outermost : {true, false}) {
          const Tile tile{shape.images,   shape.rows,  shape.cols,         slice.groups,
                          slice.channels, slice.depth, positions_outermost};
          const TileEstimate estimate = estimate_tile(kernel, tile, staged, chip);
          if (estimate.staging.total() <= budget && (!best || estimate.cycles < best_cycles)) {
            best = tile;
            best_cycles = estimate.cycles;
          }
        }
      }
    }
  }
  return best;
}

}  // namespace chiplane
