#pragma once

#include <array>

#include <mac_array_parameters.h>

#include "pins/rtl_context.hpp"

namespace chiplane {

/// rtl/mac_array.sv, with its ports as plain values.
class ArrayBlock {
 public:
  struct Inputs {
    bool clock;
    bool reset_n;

    bool load_valid;
    bool load_set;
    bool load_restart;
    std::uint32_t load_row;
    std::uint32_t load_count;
    std::array<std::uint8_t, mac_array::kLoadRows * mac_array::kCols> load_data;

    bool in_valid;
    bool in_set;
    std::array<std::uint8_t, mac_array::kRows> in_data;
  };

  struct Outputs {
    std::array<std::uint32_t, mac_array::kCols> weight_sums;
    bool valid;
    std::array<std::uint32_t, mac_array::kCols> sums;
    std::uint32_t input_sum;
  };

  ArrayBlock(RtlContext& context, const char* name);
  ~ArrayBlock();

  Outputs evaluate(const Inputs& inputs);

 private:
  struct Model;
  std::unique_ptr<Model> model_;
};

}  // namespace chiplane
