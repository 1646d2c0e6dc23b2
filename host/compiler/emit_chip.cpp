#include "compiler/emit_chip.hpp"

#include <set>

#include <fmt/format.h>

#include "compiler/emit_kernel.hpp"
#include "compiler/transfer_costs.hpp"
#include "config/message.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

class ChipEmitter {
 public:
  ChipEmitter(const Graph& graph, const ChipPlan& plan, const Crossings& crossings,
              const HostMap& host, const SystemSpec& system)
      : graph_(graph), plan_(plan), crossings_(crossings), host_(host), system_(system) {}

  /// All arrivals come before any departure, so the chips of a chain cannot wait for each other.
  void take_over() {
    for (const auto& [tensor, sender] : crossings_.arrivals) {
      receive(tensor, {.peer = sender});
    }
    for (const auto& [tensor, receiver] : crossings_.departures) {
      if (tensor < plan_.stage.first && !plan_.deferred.contains(tensor)) {
        send(tensor, {.peer = receiver});
      }
    }
  }

  void run(std::size_t number, const KernelPlan& plan) {
    const Kernel& kernel = graph_.kernels[number];
    for (const LayerId id : kernel.inputs) {
      if (graph_.tensors[id].is_input && !stays_at_host(id) && received_.insert(id).second) {
        receive(id, host_.tensors.at(id));
      }
    }
    if (kernel.kind == Kernel::Kind::Host) {
      call_host(kernel);
    } else {
      emit_kernel({kernel,
                   number,
                   plan,
                   {home_of(kernel.inputs.front()), home_of(kernel.inputs.back())},
                   home_of(kernel.layer)},
                  system_.chip.array, weights_, builder_);
    }
    if (graph_.ends_layer(kernel)) {
      hand_on(kernel.layer);
    }
  }

  Program finish() && {
    for (const LayerId id : plan_.deferred) {
      send(id, {.peer = crossings_.departures.at(id)});
    }
    return std::move(builder_).finish();
  }

 private:
  bool stays_at_host(LayerId id) const { return plan_.tensors.at(id).tier == Tier::Host; }

  FarEnd home_of(LayerId id) const {
    const Home& home = plan_.tensors.at(id);
    return stays_at_host(id) ? host_.tensors.at(id)
                             : FarEnd{.is_dram = home.tier == Tier::Dram, .address = home.address};
  }

  void hand_on(LayerId id) {
    if (const auto next = crossings_.departures.find(id);
        next != crossings_.departures.end() && !plan_.deferred.contains(id)) {
      send(id, {.peer = next->second});
    }
    if (graph_.tensors[id].is_output && !stays_at_host(id)) {
      send(id, host_.tensors.at(id));
    }
  }

  void call_host(const Kernel& kernel) {
    FarEnd scratch = host_.scratch.at(kernel.layer);
    scratch.address += sent_to_host_;
    send(kernel.inputs.front(), scratch);
    sent_to_host_ += kernel.in.bytes();
    if (graph_.ends_layer(kernel)) {
      scratch.address += kernel.in.bytes();
      receive(kernel.layer, scratch, {-sent_to_host_, sent_to_host_});
      sent_to_host_ = 0;
    }
  }

  /// Calls `move(address, part)` for each transfer of a tensor. One that does not live in SRAM
  /// crosses by way of the staging area.
  template <class Move>
  void for_each_transfer(LayerId id, Move move) {
    const Home& home = plan_.tensors.at(id);
    const Bytes total = graph_.tensors[id].bytes;
    const Bytes each = transfer_bytes(total, system_);
    for (Bytes offset = 0; offset < total; offset += each) {
      const Bytes bytes = std::min(each, total - offset);
      const bool staged = home.tier != Tier::Sram;
      move(staged ? passing_.take(plan_.crossing_ring, bytes) : home.address + offset,
           Region{offset, bytes}, staged);
    }
  }

  void receive(LayerId id, const FarEnd& source, const Range& awaited = {0, 0}) {
    for_each_transfer(id, [&](Bytes address, const Region& part, bool staged) {
      builder_.fetch(id, address, source, part, part.address == 0 ? awaited : Range{0, 0});
      if (staged) {
        builder_.put(id, address, home_of(id), part);
      }
    });
  }

  void send(LayerId id, const FarEnd& target) {
    for_each_transfer(id, [&](Bytes address, const Region& part, bool staged) {
      if (staged) {
        builder_.fetch(id, address, home_of(id), part);
      }
      builder_.put(id, address, target, part);
    });
  }

  const Graph& graph_;
  const ChipPlan& plan_;
  const Crossings& crossings_;
  const HostMap& host_;
  const SystemSpec& system_;
  ProgramBuilder builder_;
  Ring passing_;
  Ring weights_;
  std::set<LayerId> received_;  // the network's inputs that have arrived
  Bytes sent_to_host_ = 0;      // so far, of the present layer's inputs
};

}  // namespace

Program emit_chip(const Model& model, const Graph& graph, const ChipPlan& plan,
                  const Crossings& crossings, const HostMap& host, const SystemSpec& system) {
  ChipEmitter emitter(graph, plan, crossings, host, system);
  emitter.take_over();

  Bytes sram_preload = 0;
  Bytes dram_preload = 0;
  std::vector<Region> resident;
  for (std::size_t index = graph.first_kernel[plan.stage.first];
       const KernelPlan& placed : plan.kernels) {
    const Kernel& kernel = graph.kernels[index];
    try {
      emitter.run(index++, placed);
    } catch (const InputError& error) {
      throw InputError(fmt::format("layer {}: {}", config::quote(model.layers[kernel.layer].name),
                                   error.what()));
    }
    (placed.weights.tier == Tier::Dram ? dram_preload : sram_preload) +=
        weight_bytes(kernel, system.chip.array);
    if (placed.weights.tier == Tier::Sram) {
      resident.push_back({placed.weights.address, weight_bytes(kernel, system.chip.array)});
    }
  }

  Program program = std::move(emitter).finish();
  program.sram_preload = sram_preload;
  program.dram_preload = dram_preload;
  program.dram_extent = plan.dram_extent;
  program.resident = std::move(resident);
  return program;
}

}  // namespace chiplane
