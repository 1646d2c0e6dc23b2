#pragma once

#include <set>
#include <vector>

#include "compiler/box.hpp"
#include "model/model.hpp"

namespace chiplane {

/// The layers [first, end), and the cores that share each of them.
struct Stage {
  LayerId first = 0;
  LayerId end = 0;
  /// Numbered through all chips: some of one chip's, or all those of several chips.
  Range cores;

  bool has(LayerId id) const { return id >= first && id < end; }
  bool operator==(const Stage&) const = default;
};

/// The choices of a plan that a person may make. The rest follows from them.
struct Layout {
  /// Those of the first replica. They cover every layer after `kInput`, and their cores rise.
  std::vector<Stage> stages;
  /// Each further replica has the same stages, `chips / replicas` chips further on.
  Count replicas = 1;
  /// Layers whose weights, and whose outputs, stay in DRAM even where the SRAM has room.
  std::set<LayerId> weights_in_dram;
  std::set<LayerId> outputs_in_dram;

  bool operator==(const Layout&) const = default;
};

}  // namespace chiplane
