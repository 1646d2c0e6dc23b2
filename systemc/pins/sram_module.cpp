#include "pins/sram_module.hpp"

#include "fabric/kernel.hpp"

namespace chiplane {

SramModule::SramModule(const sc_core::sc_module_name& name, RtlContext& context)
    : sc_module(name), block_(context, this->name()) {
  SC_HAS_PROCESS(SramModule);
  SC_METHOD(evaluate);
  sensitive << clock << bank_rows;
  for (const auto& port : reads) {
    sensitive << port.valid << port.address << port.length;
  }
  for (const auto& port : writes) {
    sensitive << port.valid << port.address << port.length << port.data;
  }
}

void SramModule::evaluate() {
  SramBlock::Inputs inputs{.clock = clock, .bank_rows = bank_rows};
  for (std::size_t port = 0; port < reads.size(); ++port) {
    inputs.reads[port] = {reads[port].valid, reads[port].address, reads[port].length};
  }
  for (std::size_t port = 0; port < writes.size(); ++port) {
    inputs.writes[port] = {writes[port].valid, writes[port].address, writes[port].length};
    inputs.write_data[port] = to_bytes(writes[port].data.read());
  }

  try {
    const SramBlock::Outputs outputs = block_.evaluate(inputs);
    for (std::size_t port = 0; port < reads.size(); ++port) {
      reads[port].grant = outputs.read_grants[port];
      reads[port].data = to_bus(outputs.read_data[port]);
    }
    for (std::size_t port = 0; port < writes.size(); ++port) {
      writes[port].grant = outputs.write_grants[port];
    }
  } catch (...) {
    fail_kernel();
  }
}

}  // namespace chiplane
