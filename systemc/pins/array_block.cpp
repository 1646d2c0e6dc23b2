#include "pins/array_block.hpp"

#include <Vmac_array.h>

#include "pins/verilated_block.hpp"

namespace chiplane {

struct ArrayBlock::Model : VerilatedBlock<Vmac_array> {
  using VerilatedBlock::VerilatedBlock;
};

ArrayBlock::ArrayBlock(RtlContext& context, const char* name)
    : model_(std::make_unique<Model>(context, name)) {}

ArrayBlock::~ArrayBlock() = default;

ArrayBlock::Outputs ArrayBlock::evaluate(const Inputs& inputs) {
  Model& rtl = *model_;
  rtl.clk_i = inputs.clock;
  rtl.rst_ni = inputs.reset_n;
  rtl.load_valid_i = inputs.load_valid;
  rtl.load_set_i = inputs.load_set;
  rtl.load_restart_i = inputs.load_restart;
  rtl.load_row_i = inputs.load_row;
  rtl.load_count_i = inputs.load_count;
  write_port(rtl.load_data_i, inputs.load_data);
  rtl.in_valid_i = inputs.in_valid;
  rtl.in_set_i = inputs.in_set;
  write_port(rtl.in_data_i, inputs.in_data);
  rtl.evaluate();

  Outputs outputs{.valid = rtl.out_valid_o != 0, .input_sum = rtl.out_input_sum_o};
  read_port(rtl.weight_sums_o, outputs.weight_sums);
  read_port(rtl.out_sums_o, outputs.sums);
  return outputs;
}

}  // namespace chiplane
