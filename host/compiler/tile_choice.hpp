#pragma once

#include <map>
#include <optional>

#include "compiler/tile_estimate.hpp"

namespace chiplane {

struct TileChoice {
  Tile tile;
  TileEstimate estimate;
};

/// Chooses tiles, and remembers its work: a network repeats its kernels, and placement tries each
/// under many budgets.
class TileChooser {
 public:
  explicit TileChooser(const SystemSpec& system) : system_(system) {}

  /// The quickest tile whose staging fits `budget`. A `paced` kernel feeds, or is fed by, another
  /// unit or a link, and is cut into several bands so that the two can overlap. `kernel` must
  /// outlive the chooser.
  std::optional<TileChoice> choose(const Kernel& kernel, const Staged& staged, Bytes budget,
                                   bool paced);

 private:
  /// For each staging and pacing, the tiles that are the quickest under some budget.
  using Choices = std::map<std::pair<std::array<Tier, 4>, bool>, std::vector<TileChoice>>;

  /// Kernels that differ only in their layers and tensors.
  struct Form {
    Kernel kernel;
    Choices choices;
  };

  Choices& choices_for(const Kernel& kernel);

  const SystemSpec& system_;
  std::multimap<std::array<Count, 4>, Form> forms_;  // by a few of their sizes
  std::map<const Kernel*, Choices*> by_kernel_;
};

}  // namespace chiplane
