#include "runtime/verification.hpp"

#include <fmt/format.h>

#include "config/message.hpp"
#include "reference/reference.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

/// A host layer's inputs lie one after the other, each with its whole batch.
void sign_inputs(Signature& signature, const Model& model, LayerId id, Count sample,
                 const reference::Tensors& tensors) {
  for (Bytes offset = 0; const LayerId input : model.layers[id].inputs) {
    signature.add(offset + sample * model.tensor_bytes(input), tensors[input]);
    offset += model.output_bytes(input);
  }
}

}  // namespace

void verify_accounts(const Model& model, const Measurement& measured) {
  Count macs = 0;
  const Cycles total = measured.total_cycles();
  for (const CoreMeasurement& core : measured.cores) {
    macs += core.counters.macs();
    if (core.array.classes.total() != total || std::ranges::min(core.array.classes.cycles) < 0) {
      throw SimulationError("a core's cycle classes do not add up to the length of the run");
    }
  }
  const Count wanted = model.macs() * measured.inferences();
  if (macs != wanted) {
    throw SimulationError(fmt::format("the cores ran {} of the workload's {} MACs", macs, wanted));
  }
}

bool Verifier::step_ahead_of(double share) {
  // A processor is free while a pipeline of chips fills, and again while it drains.
  constexpr Count kAtFirst = 8;
  constexpr Bytes kEnoughOutputs = 16 * kMiB;
  const Count wanted = std::max(kAtFirst, static_cast<Count>(share * real(inferences_)) + 1);
  const Bytes held = expected_.empty() ? 0 : std::ssize(expected_) * std::ssize(expected_.front());
  if (std::ssize(signatures_) >= std::min(wanted, inferences_) || held >= kEnoughOutputs) {
    return false;
  }
  evaluate_next();
  return true;
}

void Verifier::take_outputs(std::span<const std::uint8_t> outputs) {
  for (; !outputs.empty(); expected_.pop_front(), ++compared_) {
    if (expected_.empty()) {
      evaluate_next();
    }
    const ByteString& expected = expected_.front();
    const auto [want, got] = std::ranges::mismatch(expected, outputs);
    if (want != expected.end() && !first_wrong_output_) {
      first_wrong_output_ = wrong_output(want - expected.begin(), *got, *want);
    }
    outputs = outputs.subspan(expected.size());
  }
}

void Verifier::verify(const Measurement& measured) {
  take_outputs(measured.outputs);
  if (compared_ != inferences_) {
    throw SimulationError(
        fmt::format("the outputs of {} of {} inferences reached the host", compared_, inferences_));
  }
  verify_layers(measured);
  if (first_wrong_output_) {
    throw SimulationError(*first_wrong_output_);
  }
}

void Verifier::evaluate_next() {
  const ByteString input = inputs_(std::ssize(signatures_));
  const Count sample_bytes = model_.sample_bytes();
  const std::vector<LayerId> last_readers = model_.last_readers();
  std::vector<Signature>& signatures = signatures_.emplace_back(model_.layers.size());
  std::vector<ByteString> outputs(model_.layers.size());
  for (Count sample = 0; sample < model_.batch; ++sample) {
    const auto produce = [&](LayerId id, const reference::Tensors& tensors) {
      ByteString values = reference::layer_output(model_, parameters_, arithmetic_, id, tensors);
      if (model_.layers[id].op == Op::Host) {
        sign_inputs(signatures[id], model_, id, sample, tensors);
      } else if (model_.layers[id].op != Op::Route) {  // no unit writes it; its readers show it
        signatures[id].add(sample * std::ssize(values), values);
      }
      if (last_readers[id] == id || model_.layers[id].is_output) {
        outputs[id].insert(outputs[id].end(), values.begin(), values.end());
      }
      return values;
    };
    reference::propagate(model_, std::span(input).subspan(sample * sample_bytes, sample_bytes),
                         produce);
  }
  ByteString& expected = expected_.emplace_back();
  for (const ByteString& output : outputs) {
    expected.insert(expected.end(), output.begin(), output.end());
  }
}

void Verifier::verify_layers(const Measurement& measured) const {
  for (LayerId id = kInput + 1; id < model_.layers.size(); ++id) {
    for (std::size_t inference = 0; inference < signatures_.size(); ++inference) {
      if (measured.signatures[inference][id] != signatures_[inference][id]) {
        throw SimulationError(
            fmt::format("wrong data: layer {} is the first whose {} differs from the reference "
                        "(inference {})",
                        config::quote(model_.layers[id].name),
                        model_.layers[id].op == Op::Host ? "input" : "output", inference));
      }
    }
  }
}

std::string Verifier::wrong_output(Bytes offset, int found, int expected) const {
  const std::vector<LayerId> outputs = model_.outputs();
  auto id = outputs.begin();
  for (; offset >= model_.output_bytes(*id); ++id) {
    offset -= model_.output_bytes(*id);
  }
  return fmt::format(
      "wrong data: layer {} was computed rightly, but its element {} reached the host as {} "
      "instead of {} (inference {})",
      config::quote(model_.layers[*id].name), offset, found, expected, compared_);
}

}  // namespace chiplane
