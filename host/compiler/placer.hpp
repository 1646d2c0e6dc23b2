#pragma once

#include "compiler/placement.hpp"
#include "compiler/stage_tensors.hpp"
#include "compiler/tile_choice.hpp"

namespace chiplane {

/// One way to share out the SRAM.
struct Policy {
  Bytes staging = 0;
  Buffering buffering = Buffering::Dedicated;
  bool weights_first = true;
  /// Whether the network's inputs and outputs that miss the SRAM stay with the host, or go to DRAM.
  bool uses_host = false;
};

/// Places a stage under one policy, and estimates how long it then takes.
std::variant<ChipPlan, Misfit> place_under(const Policy& policy, const StageTensors& tensors,
                                           const SystemSpec& system, TileChooser& tiles);

}  // namespace chiplane
