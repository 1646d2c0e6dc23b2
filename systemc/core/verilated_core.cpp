#include "core/verilated_core.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "core/design.hpp"
#include "spec/core_shape.hpp"
#include "spec/error.hpp"
#include "spec/waveform.hpp"

namespace chiplane {
namespace {

constexpr Cycles kResetCycles = 8;

// The library stays loaded for the life of the process.
std::unique_ptr<CoreModel> new_model(const std::filesystem::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* factory = handle == nullptr ? nullptr : dlsym(handle, kCoreFactoryName);
  if (factory == nullptr) {
    throw SimulationError(
        fmt::format("cannot load the cached core; delete it to have it rebuilt: {}", dlerror()));
  }
  return std::unique_ptr<CoreModel>(reinterpret_cast<CoreFactory*>(factory)());
}

// Ports that come in pairs of 32 bits.
template <class Index>
Bytes half(std::uint64_t pair, Index index) {
  return static_cast<std::uint32_t>(pair >> 32 * static_cast<unsigned>(index));
}

void set_half(std::uint64_t& pair, Stream stream, Count value) {
  const unsigned shift = 32 * static_cast<unsigned>(stream);
  pair = (pair & ~(0xffff'ffffULL << shift)) | static_cast<std::uint64_t>(value) << shift;
}

}  // namespace

VerilatedCore::VerilatedCore(const std::filesystem::path& library, const ChipSpec& chip,
                             const std::vector<Segment>& image)
    : model_(new_model(library)), pins_(model_->pins()), word_bytes_(word_bytes(chip.array)) {
  *pins_.bank_rows = static_cast<std::uint32_t>(bank_rows_in_use(chip));
  reset();
  for (const Segment& segment : image) {
    preload(segment);
    reset();
  }
}

void VerilatedCore::reset() {
  *pins_.reset_n = 0;
  for (Cycles cycle = 0; cycle < kResetCycles; ++cycle) {
    tick(-1);
  }
  *pins_.reset_n = 1;
}

// The SRAM has no back door: the image goes in as the data of a load, and survives the reset.
void VerilatedCore::preload(const Segment& segment) {
  Program program;
  Transfer& load = program.transfers[Queue::Load].emplace_back();
  load.address = segment.address;
  load.remote.run = std::ssize(segment.bytes);
  offer_instruction(program, Queue::Load, 0);
  tick(-1);

  std::span<const std::uint8_t> rest = segment.bytes;
  for (Count patience = std::ssize(rest) + 2 * kResetCycles; !retires(Queue::Load); --patience) {
    if (patience == 0) {
      throw SimulationError("the core does not take its weights");
    }
    if (!rest.empty() && wants_beat(Stream::Dram)) {
      rest = rest.subspan(offer_beat(Stream::Dram, 0, rest));
    }
    tick(-1);
  }
}

void VerilatedCore::record(const WaveRequest& waves) {
  open_waveform(waves.file, [&] { return model_->open_waves(waves.file.c_str()); });
  recorded_ = {waves.begin, waves.end};
}

void VerilatedCore::tick(Cycles cycle) {
  const char* failure = cycle >= recorded_.begin && cycle < recorded_.end
                            ? model_->tick_and_record(static_cast<std::uint64_t>(cycle))
                            : model_->tick();
  if (failure != nullptr) {
    throw SimulationError(
        fmt::format("the assertion at {} failed {}", Design::place_of(failure),
                    cycle < 0 ? "before the run" : fmt::format("in cycle {}", cycle)));
  }
  *pins_.instruction_valid = 0;
  *pins_.in_valid = 0;
  *pins_.out_ready = 0;
}

void VerilatedCore::offer_instruction(const Program& program, Queue queue, Count number) {
  *pins_.instruction_valid |= mask(queue);
  if (queue == Queue::Matrix) {
    program.encode(queue, number, {pins_.matrix, kWords<isa::Matrix>});
  } else if (queue == Queue::Vector) {
    program.encode(queue, number, {pins_.vector, kWords<isa::Vector>});
    program.encode_math(number, {pins_.math, kWords<isa::Math>});
  } else {
    const std::size_t port = static_cast<std::size_t>(queue) - isa::kSendQueue;
    program.encode(queue, number,
                   {pins_.transfers + port * kWords<isa::Transfer>, kWords<isa::Transfer>});
  }
}

std::span<const std::uint8_t> VerilatedCore::beat(Stream stream) const {
  const Bytes length = offers_beat(stream) ? half(*pins_.out_length, stream) : 0;
  return {pins_.out_data + static_cast<Count>(stream) * word_bytes_,
          static_cast<std::size_t>(std::min(length, word_bytes_))};
}

Bytes VerilatedCore::offer_beat(Stream stream, Count transfer, std::span<const std::uint8_t> data) {
  const Bytes length = std::min<Bytes>(word_bytes_, std::ssize(data));
  *pins_.in_valid |= mask(stream);
  set_half(*pins_.in_slot, stream, transfer % isa::kInboundSlots);
  set_half(*pins_.in_length, stream, length);
  std::copy_n(data.begin(), length, pins_.in_data + static_cast<Count>(stream) * word_bytes_);
  return length;
}

TracedWrite VerilatedCore::written(Queue unit) const {
  return {half(*pins_.trace_address, unit),
          {pins_.trace_data + static_cast<Count>(unit) * word_bytes_,
           static_cast<std::size_t>(std::min(half(*pins_.trace_length, unit), word_bytes_))}};
}

CoreCounters VerilatedCore::counters() const {
  const auto read = [](const std::uint64_t* counter) { return static_cast<Count>(*counter); };
  return {.mac = read(pins_.mac_cycles),
          .weight_wait = read(pins_.weight_wait_cycles),
          .bank_wait = read(pins_.bank_wait_cycles),
          .matrix_busy = read(pins_.matrix_cycles),
          .vector_busy = read(pins_.vector_cycles),
          .matrix_macs = read(pins_.matrix_macs),
          .vector_macs = read(pins_.vector_macs)};
}

}  // namespace chiplane
