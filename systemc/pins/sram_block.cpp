#include "pins/sram_block.hpp"

#include <Vsram.h>

#include "pins/verilated_block.hpp"

namespace chiplane {
namespace {

template <std::size_t Ports>
void write_requests(const std::array<SramBlock::Request, Ports>& requests, CData& valid,
                    auto& address, auto& length) {
  std::array<std::uint32_t, Ports> addresses{};
  std::array<std::uint32_t, Ports> lengths{};
  valid = 0;
  for (std::size_t port = 0; port < Ports; ++port) {
    valid |= requests[port].valid << port;
    addresses[port] = requests[port].address;
    lengths[port] = requests[port].length;
  }
  write_port(address, addresses);
  write_port(length, lengths);
}

template <std::size_t Ports>
void read_grants(CData bits, std::array<bool, Ports>& grants) {
  for (std::size_t port = 0; port < Ports; ++port) {
    grants[port] = (bits >> port & 1) != 0;
  }
}

}  // namespace

struct SramBlock::Model : VerilatedBlock<Vsram> {
  using VerilatedBlock::VerilatedBlock;
};

SramBlock::SramBlock(RtlContext& context, const char* name)
    : model_(std::make_unique<Model>(context, name)) {}

SramBlock::~SramBlock() = default;

SramBlock::Outputs SramBlock::evaluate(const Inputs& inputs) {
  Model& rtl = *model_;
  rtl.clk_i = inputs.clock;
  rtl.bank_rows_i = inputs.bank_rows;
  write_requests(inputs.reads, rtl.read_valid_i, rtl.read_address_i, rtl.read_length_i);
  write_requests(inputs.writes, rtl.write_valid_i, rtl.write_address_i, rtl.write_length_i);
  write_port(rtl.write_data_i, inputs.write_data);
  rtl.evaluate();

  Outputs outputs{};
  read_grants(rtl.read_grant_o, outputs.read_grants);
  read_grants(rtl.write_grant_o, outputs.write_grants);
  read_port(rtl.read_data_o, outputs.read_data);
  return outputs;
}

}  // namespace chiplane
