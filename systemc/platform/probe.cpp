#include "platform/probe.hpp"

#include <cstring>

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/design.hpp"
#include "spec/error.hpp"
#include "spec/waveform.hpp"

namespace chiplane {
namespace {

using PortWords = std::vector<std::uint32_t>;

std::uint32_t word_of(std::initializer_list<bool> bits) {
  std::uint32_t word = 0;
  for (unsigned place = 0; const bool bit : bits) {
    word |= std::uint32_t{bit} << place++;
  }
  return word;
}

void add_requests(const std::vector<bench::SramRequest>& requests, PortWords& words) {
  std::uint32_t valid = 0;
  for (unsigned port = 0; const bench::SramRequest& request : requests) {
    valid |= std::uint32_t{request.valid} << port++;
  }
  words.push_back(valid);
  std::ranges::transform(requests, std::back_inserter(words), &bench::SramRequest::address);
  std::ranges::transform(requests, std::back_inserter(words), &bench::SramRequest::length);
}

}  // namespace

// The library stays loaded for the life of the process.
Probe::Probe(const std::filesystem::path& library, std::uint64_t seed,
             const std::optional<std::filesystem::path>& waves) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* factory = handle == nullptr ? nullptr : dlsym(handle, kProbeFactoryName);
  if (factory == nullptr) {
    throw InputError(fmt::format("cannot load the Verilated block: {}", dlerror()));
  }
  // Verilator takes a seed of zero as leave to choose its own.
  model_.reset(reinterpret_cast<ProbeFactory*>(factory)(
      static_cast<int>(seed % std::numeric_limits<int>::max()) + 1));
  if (waves) {
    open_waveform(*waves, [&] { return model_->open_waves(waves->c_str()); });
  }
}

bench::ArrayOutputs Probe::cycle(const bench::ArrayTerms& terms, const bench::ArrayInputs& inputs) {
  ByteString data = inputs.load_data;
  data.insert(data.end(), inputs.in_data.begin(), inputs.in_data.end());
  const std::uint32_t flags = word_of({inputs.reset_n, inputs.load_valid, inputs.load_set,
                                       inputs.load_restart, inputs.in_valid, inputs.in_set});
  const PortWords out =
      exchange({flags, inputs.load_row, inputs.load_count}, data, 2 + 2 * terms.cols);
  const auto weight_sums = out.end() - terms.cols;
  return {out[0] != 0, out[1], {out.begin() + 2, weight_sums}, {weight_sums, out.end()}};
}

bench::SramOutputs Probe::cycle(const bench::SramTerms& terms, const bench::SramInputs& inputs) {
  PortWords words{inputs.bank_rows};
  add_requests(inputs.reads, words);
  add_requests(inputs.writes, words);
  ByteString data(terms.read_ports * terms.word_bytes);
  const PortWords out = exchange(words, inputs.write_data, 2 + std::ssize(data) / 4);
  std::memcpy(data.data(), &out[2], data.size());
  return {out[0], out[1], data};
}

PortWords Probe::exchange(PortWords words, const ByteString& bytes, Count output_words) {
  const std::size_t first = words.size();
  words.resize(first + ceil_div(std::ssize(bytes), 4));
  std::memcpy(&words[first], bytes.data(), bytes.size());
  PortWords outputs(output_words);
  if (const char* failure = model_->cycle(words.data(), outputs.data())) {
    throw SimulationError(fmt::format("the assertion at {} failed", Design::place_of(failure)));
  }
  return outputs;
}

}  // namespace chiplane
