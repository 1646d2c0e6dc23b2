#include "compiler/emit_chip.hpp"

#include <utility>

#include <fmt/format.h>

#include "compiler/encode.hpp"
#include "compiler/program_builder.hpp"
#include "compiler/transfer_costs.hpp"
#include "config/message.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

/// Hands out the places of a range in turn. Places of one size never overlap their neighbours.
/// Waits keep a place from being reused too early.
class Ring {
 public:
  Bytes take(const Range& range, Bytes bytes) {
    if (next_ < range.first || next_ + bytes > range.end()) {
      next_ = range.first;
    }
    return std::exchange(next_, next_ + bytes);
  }

 private:
  Bytes next_ = 0;
};

class ChipEmitter {
 public:
  ChipEmitter(const Graph& graph, const ChipPlan& plan, const SystemSpec& system)
      : graph_(graph), plan_(plan), system_(system) {}

  /// A tensor in DRAM crosses by way of the staging area.
  void cross(Queue queue, const Crossing& crossing) {
    const LayerId id = crossing.tensor;
    const Home& home = plan_.tensors.at(id);
    const Bytes each = transfer_bytes(graph_.tensor_bytes[id], system_);
    for (Bytes offset = 0; offset < graph_.tensor_bytes[id]; offset += each) {
      const Bytes bytes = std::min(each, graph_.tensor_bytes[id] - offset);
      const Bytes address =
          home.in_dram ? crossings_.take(plan_.crossing_ring, bytes) : home.address + offset;
      if (home.in_dram && queue == Queue::Send) {
        builder.dram(Queue::Load, id, address, {home.address + offset, bytes});
      }
      builder.transfer(queue, {{.layer = id},
                               address,
                               crossing.peer,
                               {crossing.host_address + offset, bytes},
                               crossing.inference_step});
      if (home.in_dram && queue == Queue::Receive) {
        builder.dram(Queue::Store, id, address, {home.address + offset, bytes});
      }
    }
  }

  void run(const Kernel& kernel, const KernelPlan& plan) {
    const Piece largest = largest_piece(kernel, plan.tile, system_.chip.array);
    Ring inputs;
    Ring outputs;
    std::optional<Piece> previous;
    std::array<Buffer, 2> in;
    Bytes weights = 0;

    for_each_piece(kernel, plan.tile, system_.chip.array, [&](const Piece& piece) {
      // Weights go first, since they need not wait for the layer before.
      if (!previous || previous->slice.weights != piece.slice.weights) {
        weights = fetch_weights(kernel, plan, piece.slice.weights, largest.slice.weights.count);
      }
      if (!previous || previous->in != piece.in) {
        for (std::size_t operand = 0; operand < kernel.inputs.size(); ++operand) {
          in.at(operand) = {plan_.tensors.at(kernel.inputs[operand]).address, kernel.in};
          if (plan.staged.inputs.at(operand)) {
            const Region remote = in.at(operand).region_of(piece.in);
            in.at(operand) = {inputs.take(plan.input_ring, largest.in.bytes()), piece.in};
            builder.dram(Queue::Load, kernel.layer, in.at(operand).address, remote);
          }
        }
      }

      const Buffer home{plan_.tensors.at(kernel.layer).address, kernel.out};
      const bool stores = plan.staged.output && !piece.holds;
      Buffer out = plan.staged.output ? Buffer{0, piece.out} : home;
      if (stores) {
        out.address = outputs.take(plan.output_ring, largest.out.bytes());
      }
      compute(kernel, piece, in, weights, out);
      if (stores) {
        builder.dram(Queue::Store, kernel.layer, out.address, home.region_of(piece.out));
      }
      previous = piece;
    });
  }

  ProgramBuilder builder;

 private:
  Bytes fetch_weights(const Kernel& kernel, const KernelPlan& plan, const Range& slice,
                      Bytes place_bytes) {
    const Bytes home = plan.weights.address + slice.first;
    if (!plan.staged.weights) {
      return home;
    }
    const Bytes address = weights_.take(plan.weight_ring, place_bytes);
    builder.dram(Queue::Load, kernel.layer, address, {home, slice.count});
    return address;
  }

  void compute(const Kernel& kernel, const Piece& piece, const std::array<Buffer, 2>& in,
               Bytes weights, const Buffer& out) {
    Operands operands{.in = in[0], .weights = weights, .out = out};
    std::vector<Range> reads{in[0].span_of(piece.in)};
    if (kernel.kind == Kernel::Kind::Add) {
      // An add sees one long pixel, so its pieces are dense wherever they lie.
      reads.push_back(in[1].span_of(piece.in));
      operands.in = {reads[0].first, piece.in};
      operands.second_in = reads[1].first;
    }
    if (kernel.has_weights()) {
      reads.push_back({weights, piece.slice.weights.count});
    }

    const Range written = piece.holds ? Range{0, 0} : out.span_of(piece.out);
    const auto add = [&](const auto& instruction) {
      builder.compute(instruction, kernel.layer, &kernel - graph_.kernels.data(), reads, written,
                      out, kernel.out);
    };
    if (kernel.on_array()) {
      add(encode_matrix(kernel, piece, operands, system_.chip.array));
    } else {
      std::ranges::for_each(encode_vector(kernel, piece, operands), add);
    }
  }

  const Graph& graph_;
  const ChipPlan& plan_;
  const SystemSpec& system_;
  Ring crossings_;
  Ring weights_;  // goes on from kernel to kernel, so that each can fetch during the one before
};

}  // namespace

Program emit_chip(const Model& model, const Graph& graph, const ChipPlan& plan,
                  const Crossings& crossings, const SystemSpec& system) {
  ChipEmitter emitter(graph, plan, system);
  const auto depart = [&](LayerId id) {
    if (const auto found = crossings.departures.find(id); found != crossings.departures.end()) {
      emitter.cross(Queue::Send, found->second);
    }
  };

  // All arrivals come before any departure, so the chips of a chain cannot wait for each other.
  for (const Crossing& arrival : crossings.arrivals) {
    emitter.cross(Queue::Receive, arrival);
  }
  for (LayerId id = kInput; id < plan.stage.first; ++id) {
    depart(id);
  }

  Bytes sram_preload = 0;
  Bytes dram_preload = 0;
  for (std::size_t index = graph.first_kernel[plan.stage.first];
       const KernelPlan& placed : plan.kernels) {
    const Kernel& kernel = graph.kernels[index++];
    try {
      emitter.run(kernel, placed);
    } catch (const InputError& error) {
      throw InputError(fmt::format("layer {}: {}", config::quote(model.layers[kernel.layer].name),
                                   error.what()));
    }
    if (index == graph.first_kernel[kernel.layer + 1]) {
      depart(kernel.layer);
    }
    (placed.weights.in_dram ? dram_preload : sram_preload) +=
        weight_bytes(kernel, system.chip.array);
  }

  Program program = std::move(emitter.builder).finish();
  program.sram_preload = sram_preload;
  program.dram_preload = dram_preload;
  program.dram_extent = plan.dram_extent;
  return program;
}

}  // namespace chiplane
