#include "pair/pair.hpp"

#include "harness/bench.hpp"

namespace chiplane::bench {
namespace {

using mac_array::kCols;
using mac_array::kLoadRows;
using mac_array::kRows;
using sram::kWordBytes;

// As in the core, moving data has the first claim on a bank.
constexpr std::size_t kMovePort = 0;
constexpr std::size_t kWeightPort = 1;
constexpr std::size_t kInputPort = 2;
constexpr std::size_t kResultPort = 1;

/// Tiles lie block by block, and in a block piece by piece.
Bytes tile_address(const Layer& layer, Count first_input, Count first_output) {
  return first_output * round_up(layer.inputs, kRows) + first_input * kCols;
}

}  // namespace

Pair::Pair(const sc_core::sc_module_name& name, RtlContext& context, sc_core::sc_clock& clock,
           Random& random)
    : sc_module(name),
      clock_(clock),
      random_(random),
      stalls_(random),
      sram_("sram", context),
      array_("array", context) {
  wire_sram();
  wire_array();
  SC_HAS_PROCESS(Pair);
  SC_METHOD(feed_array);
  sensitive << reads_[kWeightPort].data << reads_[kInputPort].data;
}

void Pair::wire_sram() {
  const auto join = [](auto& ports, auto& all_wires) {
    for (std::size_t index = 0; Wires & wires : all_wires) {
      auto& port = ports[index++];
      port.valid(wires.valid);
      port.address(wires.address);
      port.length(wires.length);
      port.grant(wires.grant);
      port.data(wires.data);
    }
  };
  sram_.clock(clock_);
  sram_.bank_rows(bank_rows_);
  join(sram_.reads, reads_);
  join(sram_.writes, writes_);
}

void Pair::wire_array() {
  array_.clock(clock_);
  array_.reset_n(high_);
  array_.load_valid(load_valid_);
  array_.load_set(set_);
  array_.load_restart(high_);
  array_.load_row(load_row_);
  array_.load_count(load_count_);
  array_.load_data(load_data_);
  array_.weight_sums(weight_sums_);
  array_.in_valid(in_valid_);
  array_.in_set(set_);
  array_.in_data(in_data_);
  array_.out_valid(out_valid_);
  array_.out_sums(sums_);
  array_.out_input_sum(input_sum_);
}

// Assigning a bus to a narrower one keeps its low bytes.
void Pair::feed_array() {
  load_data_.write(reads_[kWeightPort].data.read());
  in_data_.write(reads_[kInputPort].data.read());
}

void Pair::access(Wires& port, Bytes address, Bytes length) {
  while (stalls_.next()) {
    next_cycle();
  }
  port.valid = true;
  port.address = static_cast<std::uint32_t>(address);
  port.length = static_cast<std::uint32_t>(length);
  do {
    next_cycle();
  } while (!port.grant);
  port.valid = false;
  port.address = random_.junk<std::uint32_t>();
  port.length = random_.junk<std::uint32_t>();
}

void Pair::write(Wires& port, Bytes address, std::span<const std::uint8_t> data) {
  for (Bytes done = 0; done < std::ssize(data); done += kWordBytes) {
    const Bytes length = std::min(kWordBytes, std::ssize(data) - done);
    auto word = random_.junk<SramBlock::Word>();
    std::copy_n(data.begin() + done, length, word.begin());
    port.data = to_bus(word);
    access(port, address + done, length);
  }
  next_cycle();  // for the last word to reach its bank
}

void Pair::write(Bytes address, std::span<const std::uint8_t> data) {
  write(writes_[kMovePort], address, data);
}

ByteString Pair::read(Bytes address, Bytes bytes) {
  ByteString data;
  for (Bytes done = 0; done < bytes; done += kWordBytes) {
    const Bytes length = std::min(kWordBytes, bytes - done);
    access(reads_[kMovePort], address + done, length);
    next_cycle();
    const SramBlock::Word word = to_bytes(reads_[kMovePort].data.read());
    data.insert(data.end(), word.begin(), word.begin() + length);
  }
  return data;
}

// Tiles are filled out with zeros, so whatever follows an input vector in SRAM counts for nothing.
void Pair::place(const Layer& layer) {
  ByteString tiles(round_up(layer.inputs, kRows) * round_up(layer.outputs, kCols));
  for (Count input = 0; input < layer.inputs; ++input) {
    for (Count output = 0; output < layer.outputs; ++output) {
      const Count col = output % kCols;
      tiles[tile_address(layer, input, output - col) + col] =
          layer.weights[input * layer.outputs + output];
    }
  }
  write(writes_[kResultPort], 0, tiles);
}

void Pair::compute(const Layer& layer, Count vectors, Bytes source, Bytes target) {
  for (Count output = 0; output < layer.outputs; output += kCols) {
    std::vector<std::array<Count, kCols>> sums(vectors);
    for (Count input = 0; input < layer.inputs; input += kRows) {
      const bool set = random_.one_in(2);
      load_tile(tile_address(layer, input, output), set);
      for (Count vector = 0; vector < vectors; ++vector) {
        multiply(source + vector * layer.inputs + input, set, sums[vector]);
      }
    }
    for (Count vector = 0; vector < vectors; ++vector) {
      ByteString bytes(std::min(kCols, layer.outputs - output));
      for (std::size_t col = 0; col < bytes.size(); ++col) {
        bytes[col] = static_cast<std::uint8_t>(sums[vector][col] >> 8);
      }
      write(writes_[kResultPort], target + vector * layer.outputs + output, bytes);
    }
  }
}

void Pair::load_tile(Bytes address, bool set) {
  for (Count row = 0; row < kRows; row += kLoadRows) {
    const Count count = std::min(kLoadRows, kRows - row);
    access(reads_[kWeightPort], address + row * kCols, count * kCols);
    load_valid_ = true;
    set_ = set;
    load_row_ = static_cast<std::uint32_t>(row);
    load_count_ = static_cast<std::uint32_t>(count);
    next_cycle();
    load_valid_ = false;
  }
}

void Pair::multiply(Bytes address, bool set, std::span<Count> sums) {
  access(reads_[kInputPort], address, kRows);
  in_valid_ = true;
  set_ = set;
  next_cycle();
  in_valid_ = false;
  next_cycle();
  expect_equal("the array's valid", 1, out_valid_);
  for (std::size_t col = 0; col < sums.size(); ++col) {
    sums[col] += sums_[col];
  }
}

}  // namespace chiplane::bench
