#pragma once

#include <array>

#include <sram_parameters.h>

#include "pins/rtl_context.hpp"

namespace chiplane {

/// rtl/sram.sv, with its ports as plain values.
class SramBlock {
 public:
  using Word = std::array<std::uint8_t, sram::kWordBytes>;

  struct Request {
    bool valid;
    std::uint32_t address;
    std::uint32_t length;
  };

  struct Inputs {
    bool clock;
    std::uint32_t bank_rows;
    std::array<Request, sram::kReadPorts> reads;
    std::array<Request, sram::kWritePorts> writes;
    std::array<Word, sram::kWritePorts> write_data;
  };

  struct Outputs {
    std::array<bool, sram::kReadPorts> read_grants;
    std::array<Word, sram::kReadPorts> read_data;
    std::array<bool, sram::kWritePorts> write_grants;
  };

  SramBlock(RtlContext& context, const char* name);
  ~SramBlock();

  Outputs evaluate(const Inputs& inputs);

 private:
  struct Model;
  std::unique_ptr<Model> model_;
};

}  // namespace chiplane
