#include "runtime/verification.hpp"

#include <fmt/format.h>

#include "config/message.hpp"
#include "reference/reference.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

void verify_layers(const Model& model, const Expectation& expected, const Measurement& measured) {
  for (LayerId id = kInput + 1; id < model.layers.size(); ++id) {
    for (std::size_t inference = 0; inference < expected.signatures.size(); ++inference) {
      if (measured.signatures[inference][id] != expected.signatures[inference][id]) {
        throw SimulationError(
            fmt::format("wrong data: layer {} is the first whose output differs from the reference "
                        "(inference {})",
                        config::quote(model.layers[id].name), inference));
      }
    }
  }
}

void verify_outputs(const Model& model, const Expectation& expected, const Measurement& measured) {
  const auto [want, got] = std::ranges::mismatch(expected.outputs, measured.outputs);
  if (want == expected.outputs.end()) {
    return;
  }
  Bytes offset = want - expected.outputs.begin();
  for (Count inference = 0;; ++inference) {
    for (const LayerId id : model.outputs()) {
      if (offset < model.output_bytes(id)) {
        throw SimulationError(fmt::format(
            "wrong data: layer {} was computed rightly, but its element {} reached the host as {} "
            "instead of {} (inference {})",
            config::quote(model.layers[id].name), offset, *got, *want, inference));
      }
      offset -= model.output_bytes(id);
    }
  }
}

void verify_accounts(const Model& model, const Measurement& measured) {
  Count macs = 0;
  for (const ChipMeasurement& chip : measured.chips) {
    macs += chip.counters.matrix_macs + chip.counters.vector_macs;
    if (chip.cycles.total() != measured.output_times.back() ||
        std::ranges::min(chip.cycles.cycles) < 0) {
      throw SimulationError("a chip's cycle classes do not add up to the length of the run");
    }
  }
  const Count wanted = model.macs() * std::ssize(measured.output_times);
  if (macs != wanted) {
    throw SimulationError(fmt::format("the cores ran {} of the workload's {} MACs", macs, wanted));
  }
}

}  // namespace

Expectation expect(const Model& model, const Parameters& parameters,
                   const std::vector<ByteString>& inputs) {
  const Count sample_bytes = model.layers[kInput].shape.elements();
  const std::vector<LayerId> last_readers = model.last_readers();
  Expectation expected;
  for (const ByteString& input : inputs) {
    std::vector<Signature>& signatures = expected.signatures.emplace_back(model.layers.size());
    std::vector<ByteString> outputs(model.layers.size());
    for (Count sample = 0; sample < model.batch; ++sample) {
      reference::evaluate(model, parameters,
                          std::span(input).subspan(sample * sample_bytes, sample_bytes),
                          [&](LayerId id, const ByteString& values) {
                            signatures[id].add(sample * std::ssize(values), values);
                            if (last_readers[id] == id) {
                              outputs[id].insert(outputs[id].end(), values.begin(), values.end());
                            }
                          });
    }
    for (const ByteString& output : outputs) {
      expected.outputs.insert(expected.outputs.end(), output.begin(), output.end());
    }
  }
  return expected;
}

void verify(const Model& model, const Expectation& expected, const Measurement& measured) {
  verify_layers(model, expected, measured);
  verify_outputs(model, expected, measured);
  verify_accounts(model, measured);
}

}  // namespace chiplane
