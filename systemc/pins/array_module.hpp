#pragma once

#include "pins/array_block.hpp"
#include "pins/byte_bus.hpp"

namespace chiplane {

/// The Verilated MAC array as a pin-level module. Its ports and their timing are those of
/// rtl/mac_array.sv. A failed assertion comes out of `run_kernel`.
class ArrayModule : public sc_core::sc_module {
 public:
  ArrayModule(const sc_core::sc_module_name& name, RtlContext& context);

  sc_core::sc_in<bool> clock{"clock"};
  sc_core::sc_in<bool> reset_n{"reset_n"};

  sc_core::sc_in<bool> load_valid{"load_valid"};
  sc_core::sc_in<bool> load_set{"load_set"};
  sc_core::sc_in<bool> load_restart{"load_restart"};
  sc_core::sc_in<std::uint32_t> load_row{"load_row"};
  sc_core::sc_in<std::uint32_t> load_count{"load_count"};
  sc_core::sc_in<ByteBus<mac_array::kLoadRows * mac_array::kCols>> load_data{"load_data"};
  sc_core::sc_vector<sc_core::sc_out<std::uint32_t>> weight_sums{"weight_sums", mac_array::kCols};

  sc_core::sc_in<bool> in_valid{"in_valid"};
  sc_core::sc_in<bool> in_set{"in_set"};
  sc_core::sc_in<ByteBus<mac_array::kRows>> in_data{"in_data"};

  sc_core::sc_out<bool> out_valid{"out_valid"};
  sc_core::sc_vector<sc_core::sc_out<std::uint32_t>> out_sums{"out_sums", mac_array::kCols};
  sc_core::sc_out<std::uint32_t> out_input_sum{"out_input_sum"};

 private:
  void evaluate();

  ArrayBlock block_;
};

}  // namespace chiplane
