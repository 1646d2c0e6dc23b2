#include "import/onnx/host_nodes.hpp"

#include "import/onnx/file/schedule.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

/// What the handler adds is read by nothing, so it becomes no layer.
void try_handler(Call& call, const onnx::NodeProto& node) {
  if (const Operator* op = find_operator(node.domain(), node.op_type())) {
    Call trial = call;
    try {
      trial.set_output(0, op->handler(trial));
      call.outputs = trial.outputs;
    } catch (const InputError&) {
      return;  // which may be why the user sent it to the host
    }
  }
}

Dims shape_from_file(const Call& call, const onnx::NodeProto& node, const std::string& output,
                     const Dimensions& dimensions) {
  if (const auto* declared = dimensions.declaration(output)) {
    return dimensions.of(*declared);
  }
  if (call.inputs.empty()) {
    return call.required_integers("shape", 0);
  }
  const Dims& dims = call.input(0)->dims;
  call.flow.assume(fmt::format(
      "No shape is known for {}, an output of {}. It is taken to be that of the first input, {}.",
      quote(output), node_label(node), shown(dims)));
  return dims;
}

/// A layer has one output, so several come back side by side and are then cut apart.
void return_outputs(Call& call, Tensor host) {
  Dataflow& flow = call.flow;
  Count total = 0;
  Count rows = flow.batch;
  for (const Ref output : call.outputs) {
    total += output != nullptr ? output->elements() : 0;
    rows = output != nullptr && output->elements() % rows != 0 ? 1 : rows;
  }
  const bool is_single = call.outputs.size() == 1;
  host.dims = is_single ? call.outputs.front()->dims : Dims{rows, total / rows};
  const Ref all = flow.add(std::move(host));
  Count start = 0;
  for (Ref& output : call.outputs) {
    if (output != nullptr) {
      const Count size = output->elements() / rows;
      output = is_single ? all : flow.reshape(flow.slice(all, 1, start, size), output->dims);
      start += size;
    }
  }
}

/// Random numbers differ in each inference, so what reads them cannot be computed beforehand.
void send_as_inputs(Call& call) {
  for (Ref& output : call.outputs) {
    output =
        output == nullptr ? nullptr : call.flow.add({.kind = Kind::Input, .dims = output->dims});
  }
}

}  // namespace

void run_on_host(Call& call, const onnx::NodeProto& node, Seconds time,
                 const Dimensions& dimensions) {
  Tensor host{.kind = Kind::Host, .function = printable(call.op), .host_time = time};
  std::ranges::copy_if(call.inputs, std::back_inserter(host.operands),
                       [](Ref input) { return input != nullptr && !input->is_constant(); });
  try_handler(call, node);
  for (int n = 0; n < node.output_size(); ++n) {
    if (node.output(n).empty()) {
      call.outputs[n] = nullptr;
    } else if (call.outputs[n] == nullptr) {
      call.outputs[n] = call.flow.opaque(shape_from_file(call, node, node.output(n), dimensions));
    }
  }
  if (!host.operands.empty()) {
    call.flow.assume(
        fmt::format("Each {} runs on the host in {:g} us. Its MACs and weights, if it has any, are "
                    "not counted.",
                    host.function, time.count() * 1e6));
    return_outputs(call, std::move(host));
    return;
  }
  const bool is_random =
      call.op.starts_with("Random") || call.op == "Bernoulli" || call.op == "Multinomial";
  call.flow.assume(fmt::format(
      "Each {} that reads no activation is computed before the run, so its time is not counted.{}",
      host.function, is_random ? " Its result is sent as an input." : ""));
  if (is_random) {
    send_as_inputs(call);
  }
}

}  // namespace chiplane::onnx_import
