#include "compiler/tile_choice.hpp"

#include <cmath>

namespace chiplane {
namespace {

/// The size of the fewest equal parts of `total` that are no larger than `most`.
Count even_part(Count total, Count most) {
  return ceil_div(total, ceil_div(total, std::clamp<Count>(most, 1, total)));
}

/// Tiles of at most `most` positions: whole images or rows if they fit, and a square.
std::array<Tile, 2> position_shapes(const Kernel& kernel, Count most) {
  const Box& out = kernel.out;
  const Count cols = even_part(out.cols.count, most);
  const Count rows = cols < out.cols.count ? 1 : even_part(out.rows.count, most / cols);
  // Each image of a product has another second operand.
  const bool whole =
      cols == out.cols.count && rows == out.rows.count && kernel.kind != Kernel::Kind::Product;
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
  // Only a provisional sweep can carry a row's sums from piece to piece.
  while (kernel.provisional || !kernel.sweep.folds()) {
    if (tile.groups > 1) {
      tile.groups = ceil_div(tile.groups, 2);
    } else if (tile.channels > array.cols) {
      tile.channels = round_up(ceil_div(tile.channels, 2), array.cols);
    } else if (tile.channels > 1 && !kernel.has_records()) {
      tile.channels = ceil_div(tile.channels, 2);
    } else if (tile.depth > 1) {
      const Count half = ceil_div(tile.depth, 2);
      tile.depth = tile.depth > array.rows ? round_up(half, array.rows) : half;
    } else {
      break;
    }
    shapes.push_back(tile);
  }
  return shapes;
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
          pixels > 1 || kernel.sweep.folds() || kernel.sweep.indirect
              ? channels
              : std::max(ceil_div(channels, kBands), kLeastVectors * array.cols)};
}

/// Adds `choice` unless another is as quick in as little room, and drops those that it beats.
void offer(std::vector<TileChoice>& choices, const TileChoice& choice) {
  const Bytes room = choice.estimate.staging.total();
  const double cycles = choice.estimate.cycles;
  if (std::ranges::none_of(choices, [&](const TileChoice& other) {
        return other.estimate.staging.total() <= room && other.estimate.cycles <= cycles;
      })) {
    std::erase_if(choices, [&](const TileChoice& other) {
      return other.estimate.staging.total() >= room && other.estimate.cycles > cycles;
    });
    choices.push_back(choice);
  }
}

std::vector<TileChoice> useful_tiles(const Kernel& kernel, const Staged& staged, bool paced,
                                     const SystemSpec& system) {
  const Limits limits = limits_of(kernel, paced, system.chip.array);
  std::vector<Tile> slices = channel_shapes(kernel, limits.channels, system.chip.array);
  if (!staged.any()) {
    slices.resize(1);
  }

  const TileEstimator estimator(kernel, staged, system);
  std::vector<TileChoice> choices;
  std::vector<Tile> tried;
  for (Count most = std::min(limits.positions, kernel.out.pixels()); most > 0; most /= 2) {
    for (const Tile& shape : position_shapes(kernel, most)) {
      if (std::ranges::find(tried, shape) != tried.end()) {
        continue;
      }
      tried.push_back(shape);
      for (const Tile& slice : slices) {
        Tile tile{shape.images,   shape.rows,  shape.cols, slice.groups,
                  slice.channels, slice.depth, true};
        const PieceCounts counts = count_pieces(kernel, tile);
        const bool is_sweep = kernel.kind == Kernel::Kind::Sweep;
        if (is_sweep && tile.cols > 1 && counts.channels > 1) {
          break;
        }
        offer(choices, {tile, estimator.estimate(tile)});
        if (!is_sweep && counts.channels > 1 &&
            counts.depths == 1) {  // else the order gains nothing
          tile.positions_outermost = false;
          offer(choices, {tile, estimator.estimate(tile)});
        }
      }
    }
  }
  return choices;
}

}  // namespace

std::optional<TileChoice> TileChooser::choose(const Kernel& kernel, const Staged& staged,
                                              Bytes budget, bool paced) {
  paced = paced && !staged.any();
  const auto [entry, is_new] = choices_for(kernel).try_emplace(
      {{staged.inputs[0], staged.inputs[1], staged.weights, staged.output}, paced});
  if (is_new) {
    entry->second = useful_tiles(kernel, staged, paced, system_);
  }
  const TileChoice* best = nullptr;
  for (const TileChoice& choice : entry->second) {
    if (choice.estimate.staging.total() <= budget &&
        (best == nullptr || choice.estimate.cycles < best->estimate.cycles)) {
      best = &choice;
    }
  }
  return best == nullptr ? std::nullopt : std::optional(*best);
}

TileChooser::Choices& TileChooser::choices_for(const Kernel& kernel) {
  Choices*& choices = by_kernel_[&kernel];
  if (choices == nullptr) {
    Kernel form = kernel;
    form.layer = 0;
    form.inputs.clear();
    const std::array sizes{form.in.bytes(), form.out.bytes(), form.out_offset, form.macs};
    const auto [first, end] = forms_.equal_range(sizes);
    const auto known =
        std::find_if(first, end, [&](const auto& entry) { return entry.second.kernel == form; });
    choices = &(known == end ? forms_.emplace(sizes, Form{form}) : known)->second.choices;
  }
  return *choices;
}

}  // namespace chiplane
