#pragma once

#include <cstring>

#include <verilated_fst_c.h>

#include "pins/rtl_context.hpp"

namespace chiplane {

/// A Verilated model in its context. Not for a file that includes SystemC.
template <class Model>
class VerilatedBlock : public Model {
 public:
  VerilatedBlock(RtlContext& context, const char* name)
      : Model(context.verilated(), name), context_(context) {
    constexpr int kEveryLevel = 99;
    this->trace(context.waves(), kEveryLevel);
  }

  void evaluate() {
    this->eval();
    context_.check_assertions();
  }

 private:
  RtlContext& context_;
};

/// Ports of any width are little-endian in memory, so an array of their size maps onto them.
template <class Port, class Value>
void write_port(Port& port, const Value& value) {
  static_assert(sizeof value <= sizeof port);
  std::memcpy(&port, &value, sizeof value);
}

template <class Port, class Value>
void read_port(const Port& port, Value& value) {
  static_assert(sizeof value <= sizeof port);
  std::memcpy(&value, &port, sizeof value);
}

}  // namespace chiplane
