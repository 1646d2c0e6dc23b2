#include "compiler/partition.hpp"

#include <limits>
#include <set>

#include <fmt/format.h>

#include "compiler/tile_choice.hpp"
#include "compiler/transfer_costs.hpp"
#include "config/message.hpp"

namespace chiplane {
namespace {

/// What a layer adds to its stage, or a run of layers together.
struct Load {
  double matrix_cycles = 0;
  double vector_cycles = 0;
  double streaming_cycles = 0;  // lost if its weights come from DRAM
  double host_cycles = 0;       // in which the host works, and the chip waits
  Bytes weights = 0;
  Bytes live = 0;  // the most bytes of tensors alive at once

  void add(const Load& other) {
    matrix_cycles += other.matrix_cycles;
    vector_cycles += other.vector_cycles;
    streaming_cycles += other.streaming_cycles;
    host_cycles += other.host_cycles;
    weights += other.weights;
    live = std::max(live, other.live);
  }
};

class StageCosts {
 public:
  StageCosts(const Graph& graph, const SystemSpec& system)
      : system_(system), dram_rate_(dram_bytes_per_cycle(system.chip)), loads_(graph.layers()) {
    TileChooser tiles(system);
    for (const Kernel& kernel : graph.kernels) {
      loads_[kernel.layer].add(load_of(kernel, tiles));
    }
    std::vector<Bytes> crossing(graph.layers());
    for (LayerId id = kInput; id < graph.layers(); ++id) {
      const GraphTensor& tensor = graph.tensors[id];
      // Each chip gets the network's inputs from the host, when it needs them.
      for (LayerId alive = tensor.is_input ? tensor.first_reader : id; alive <= tensor.last_reader;
           ++alive) {
        loads_[alive].live += graph.tensors[alive].is_input ? 0 : tensor.bytes;
        crossing[alive] += alive > id && !tensor.is_input ? tensor.bytes : 0;
      }
    }
    for (const Bytes bytes : crossing) {
      cuts_.push_back(crossing_cycles(bytes));
    }
  }

  const Load& load(LayerId id) const { return loads_[id]; }

  /// The least interval that a cut before layer `id` allows.
  double cut_cycles(LayerId id) const { return cuts_[id]; }

  /// Never less for a longer run of layers.
  double stage_cycles(const Load& load) const {
    // The two units overlap in bands, but each must wait for some of the other's.
    constexpr double kExposed = 0.25;
    const double compute = load.host_cycles + std::max(load.matrix_cycles, load.vector_cycles) +
                           kExposed * std::min(load.matrix_cycles, load.vector_cycles);
    const Bytes room = std::max<Bytes>(0, system_.chip.core_sram() - load.live);
    if (!system_.chip.dram) {
      return load.weights + load.live > system_.chip.core_sram() ? kUnfit : compute;
    }
    const auto streamed = real(
        system_.mapping.resident_weights ? std::max<Bytes>(0, load.weights - room) : load.weights);
    return std::max(streamed / dram_rate_, compute + load.streaming_cycles * streamed /
                                                         real(std::max<Bytes>(1, load.weights)));
  }

  static constexpr double kUnfit = std::numeric_limits<double>::max();

 private:
  /// Tensors have one buffer on the far side, which cannot be refilled sooner than a round trip
  /// after it is free.
  double crossing_cycles(Bytes bytes) const {
    return bytes == 0 ? 0
                      : std::max(link_cycles(bytes, system_.link, system_.chip.clock),
                                 real(round_trip(system_.link, system_.chip)));
  }

  Load load_of(const Kernel& kernel, TileChooser& tiles) const {
    const ChipSpec& chip = system_.chip;
    if (kernel.kind == Kernel::Kind::Host) {
      return {.host_cycles = real(kernel.host_cycles) +
                             link_cycles(kernel.in.bytes(), system_.host_link, chip.clock)};
    }
    const double cycles = tiles.choose(kernel, {}, 0, false).value_or(TileChoice{}).estimate.cycles;
    Bytes weights = weight_bytes(kernel, chip.array);
    if (kernel.sweep.indirect && chip.dram) {  // the rest of the table can stay there
      weights = std::min(weights, kernel.out.bytes());
    }
    return {.matrix_cycles = kernel.on_array() ? cycles : 0,
            .vector_cycles = kernel.on_array() ? 0 : cycles,
            .streaming_cycles = std::max(0.0, real(weights) / dram_rate_ - cycles),
            .weights = weights};
  }

  const SystemSpec& system_;
  double dram_rate_;
  std::vector<Load> loads_;
  std::vector<double> cuts_;
};

/// The best way to put the layers before some layer on some number of chips.
struct Choice {
  double worst = std::numeric_limits<double>::infinity();
  LayerId last_stage = kInput + 1;
};

/// What became of a Darknet section or an ONNX node that is not a layer of its own.
std::optional<std::string> fate_of(const std::string& name, const Model& model) {
  const std::string as_section = "] " + name;
  const std::string as_node = ' ' + config::quote(name);
  for (const Layer& layer : model.layers) {
    for (const std::string& note : layer.absorbed) {
      if (note.ends_with(as_section) || note.ends_with(as_node)) {
        return fmt::format(", which became part of layer {} ({})", config::quote(layer.name), note);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Stage> balance_stages(const Graph& graph, const SystemSpec& system, Balance balance) {
  const StageCosts costs(graph, system);
  const LayerId layers = graph.layers();
  std::vector<std::vector<Choice>> best(1, std::vector<Choice>(layers + 1));
  best[0][kInput + 1].worst = 0;

  std::size_t fewest = 0;
  for (std::size_t chips = 1; chips < layers && static_cast<Count>(chips) <= system.chips;
       ++chips) {
    best.emplace_back(layers + 1);
    for (LayerId end = chips + 1; end <= layers; ++end) {
      Choice& choice = best[chips][end];
      Load load;
      for (LayerId first = end - 1; first >= chips; --first) {
        load.add(costs.load(first));
        const bool timed = balance == Balance::Time;
        const double own = timed ? costs.stage_cycles(load) : real(load.weights + load.live);
        if (own >= choice.worst) {
          break;
        }
        const double worst =
            std::max({own, best[chips - 1][first].worst, timed ? costs.cut_cycles(first) : 0});
        if (worst < choice.worst) {
          choice = {worst, first};
        }
      }
    }
    if (best[chips][layers].worst < best[fewest][layers].worst) {
      fewest = chips;
    }
  }

  std::vector<Stage> stages(fewest);
  for (LayerId end = layers; fewest > 0; end = stages[--fewest].first) {
    stages[fewest - 1] = {best[fewest][end].last_stage, end};
  }
  return stages;
}

std::vector<Stage> pinned_stages(const Model& model, const std::vector<std::string>& cuts,
                                 const SystemSpec& system) {
  const auto refuse = [&](const std::string& problem) {
    config::refuse_at(system.mapping.cuts_origin, "mapping.cuts: " + problem);
  };
  config::Words names;
  std::vector<LayerId> ids;
  for (LayerId id = kInput; id < model.layers.size(); ++id) {
    if (model.layers[id].op != Op::Input) {
      names.push_back(model.layers[id].name);
      ids.push_back(id);
    }
  }

  std::set<LayerId> ends;
  for (const std::string& cut : cuts) {
    const auto found = std::find(names.begin(), names.end(), cut);
    if (found == names.end()) {
      refuse(fmt::format("the workload has no layer {}{}; `chiplane inspect` lists its layers",
                         config::quote(cut),
                         fate_of(cut, model).value_or(config::suggestion(cut, names))));
    }
    const LayerId id = ids[found - names.begin()];
    if (id + 1 == model.layers.size()) {
      refuse(config::quote(cut) + " is the last layer, so a cut after it leaves nothing to run");
    }
    if (!ends.insert(id + 1).second) {
      refuse(config::quote(cut) + " is given twice");
    }
  }
  if (std::ssize(ends) >= system.chips) {
    refuse(fmt::format("these cuts need {} chips, but the system has {}", ends.size() + 1,
                       system.chips));
  }

  ends.insert(model.layers.size());
  std::vector<Stage> stages;
  stages.reserve(ends.size());
  for (const LayerId end : ends) {
    stages.push_back({stages.empty() ? kInput + 1 : stages.back().end, end});
  }
  return stages;
}

}  // namespace chiplane
