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
  using Choices = std::map<std::pair<Staged, bool>, std::vector<TileChoice>>;

  Choices& choices_for(const Kernel& kernel);

  const SystemSpec& system_;
  std::map<Kernel, Choices> by_form_;
  std::map<const Kernel*, Choices*> by_kernel_;
};

}  // namespace chiplane
