#include "pins/array_module.hpp"

#include "fabric/kernel.hpp"

namespace chiplane {

ArrayModule::ArrayModule(const sc_core::sc_module_name& name, RtlContext& context)
    : sc_module(name), block_(context, this->name()) {
  SC_HAS_PROCESS(ArrayModule);
  SC_METHOD(evaluate);
  sensitive << clock << reset_n << load_valid << load_set << load_restart << load_row << load_count
            << load_data << in_valid << in_set << in_data;
}

void ArrayModule::evaluate() {
  try {
    const ArrayBlock::Outputs outputs = block_.evaluate({.clock = clock,
                                                         .reset_n = reset_n,
                                                         .load_valid = load_valid,
                                                         .load_set = load_set,
                                                         .load_restart = load_restart,
                                                         .load_row = load_row,
                                                         .load_count = load_count,
                                                         .load_data = to_bytes(load_data.read()),
                                                         .in_valid = in_valid,
                                                         .in_set = in_set,
                                                         .in_data = to_bytes(in_data.read())});
    out_valid = outputs.valid;
    out_input_sum = outputs.input_sum;
    for (std::size_t col = 0; col < out_sums.size(); ++col) {
      weight_sums[col] = outputs.weight_sums[col];
      out_sums[col] = outputs.sums[col];
    }
  } catch (...) {
    fail_kernel();
  }
}

}  // namespace chiplane
