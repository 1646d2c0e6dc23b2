#pragma once

#include "model/builder.hpp"
#include "runtime/preview.hpp"
#include "support/scenario.hpp"

namespace chiplane {

/// Its layers make 640, 320, 640, 640 and 80 bytes, with 7,680, 20,480, 20,480, 0 and 5,120 MACs.
inline constexpr const char* kSkipNetwork = R"(
input: [10, 12]
layers:
  - {name: first, op: dense, out: 64}
  - {name: second, op: dense, out: 32}
  - {name: third, op: dense, out: 64}
  - {name: sum, op: add, from: [third, first]}
  - {name: last, op: dense, out: 8}
)";

/// Sections 2, 3 and 5 have no layers.
inline constexpr const char* kTwoHeads = R"(
[net]
width=8
height=8
channels=3
[convolutional]
filters=16
size=1
activation=leaky
[convolutional]
filters=6
size=1
activation=linear
[yolo]
[route]
layers=0
[convolutional]
filters=6
size=1
activation=linear
[yolo]
)";

/// input, a, the input "late", sum, b
inline Model two_input_model() {
  ModelBuilder builder("two", Shape{5, 1, 7}, 2);
  const LayerId a = builder.append({.name = "a", .op = Op::Dense, .shape = {.channels = 9}});
  const LayerId late = builder.add_input("late", {5, 1, 9});
  builder.append({.name = "sum", .op = Op::Add, .inputs = {a, late}});
  builder.append({.name = "b", .op = Op::Dense, .shape = {.channels = 3}});
  return std::move(builder).finish();
}

/// Of a layout that no compiler has seen.
inline Preview bare_preview(const SystemSpec& system, const Model& model, const Layout& layout) {
  Outline outline{.layout = layout,
                  .layers = std::vector<LayerOutline>(model.layers.size()),
                  .chips = std::vector<ChipOutline>(system.chips),
                  .stage_cycles = std::vector(layout.stages.size(), 1000.0),
                  .interval_cycles = 1000};
  for (LayerId id = kInput; id < model.layers.size(); ++id) {
    outline.layers[id].run = id;
  }
  return preview_of(system, model, outline);
}

}  // namespace chiplane
