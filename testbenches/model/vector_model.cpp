#include "model/vector_model.hpp"

#include <numeric>

namespace chiplane::bench {
namespace {

void follow_indirection(isa::Vector& instruction, const Reader& read) {
  if (instruction.indirect == isa::kIndirectSource) {
    const isa::Word offset = read_word(read, instruction.offset_address, 1);
    instruction.source.address += offset;
    instruction.second_address += offset;
  } else if (instruction.indirect == isa::kIndirectTarget) {
    instruction.target += read_word(read, instruction.offset_address, 1);
  }
}

std::uint8_t output(const isa::Vector& instruction, Count lanes, const Reader& read,
                    const Place& position, const std::vector<Place>& taps, Count channel) {
  const isa::Word op = instruction.op;
  const Count rows = isa::kRecordBytes + (op == isa::kVectorDepthwise ? std::ssize(taps) : 0);
  const Bytes constants = instruction.constants + channel / lanes * rows * lanes + channel % lanes;
  const Record record = op == isa::kVectorDepthwise || op == isa::kVectorCombine
                            ? read_record(read, constants, lanes)
                            : Record{.scale = Scale::unpack(instruction.scale)};

  std::vector<Count> terms;
  for (Count tap = 0; tap < std::ssize(taps); ++tap) {
    isa::Source source = instruction.source;
    Count zero = instruction.source_zero;
    Count gain = instruction.gain;
    if (op == isa::kVectorAdd && tap > 0) {
      source.address = instruction.second_address;
      zero = instruction.second_zero;
      gain = instruction.second_gain;
    } else if (op == isa::kVectorDepthwise) {
      gain = read(constants + (isa::kRecordBytes + tap) * lanes) - record.weight_zero;
    } else if (op == isa::kVectorCombine) {
      gain = Count{1} << 8 * (tap % 4);
    }
    const Count value = read_source(read, source, position, taps[tap], channel)
                            .value_or(op == isa::kVectorMax ? 0 : instruction.source_zero);
    terms.push_back(
        ((op == isa::kVectorLookup ? read(instruction.constants + value) : value) - zero) * gain);
  }

  const Count reduced = op == isa::kVectorMax ? *std::max_element(terms.begin(), terms.end())
                                              : std::reduce(terms.begin(), terms.end());
  return requantise(reduced + record.bias, record.scale, instruction.activation);
}

}  // namespace

std::vector<Segment> run_vector(isa::Vector instruction, Count lanes, const Reader& read) {
  follow_indirection(instruction, read);
  const std::vector<Place> taps = places_of(instruction.taps_y, instruction.taps_x);
  std::vector<Segment> writes;
  for (Count first = 0; first < instruction.channels; first += lanes) {
    const Count stop = std::min<Count>(first + lanes, instruction.channels);
    for (const Place& position : places_of(instruction.positions)) {
      Segment& write = writes.emplace_back();
      write.address = instruction.target + position.target + first;
      for (Count channel = first; channel < stop; ++channel) {
        write.bytes.push_back(output(instruction, lanes, read, position, taps, channel));
      }
    }
  }
  return writes;
}

}  // namespace chiplane::bench
