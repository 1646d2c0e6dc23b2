#pragma once

#include "pins/byte_bus.hpp"
#include "pins/sram_block.hpp"

namespace chiplane {

/// The Verilated SRAM as a pin-level module. Its ports and their timing are those of rtl/sram.sv,
/// so a grant follows its request within the cycle. A failed assertion comes out of `run_kernel`.
class SramModule : public sc_core::sc_module {
 public:
  using Word = ByteBus<sram::kWordBytes>;

  template <class Data>
  struct Port {
    sc_core::sc_in<bool> valid;
    sc_core::sc_in<std::uint32_t> address;
    sc_core::sc_in<std::uint32_t> length;
    sc_core::sc_out<bool> grant;
    Data data;
  };

  SramModule(const sc_core::sc_module_name& name, RtlContext& context);

  sc_core::sc_in<bool> clock{"clock"};
  sc_core::sc_in<std::uint32_t> bank_rows{"bank_rows"};
  std::array<Port<sc_core::sc_out<Word>>, sram::kReadPorts> reads;
  std::array<Port<sc_core::sc_in<Word>>, sram::kWritePorts> writes;

 private:
  void evaluate();

  SramBlock block_;
};

}  // namespace chiplane
