#pragma once

#include "spec/program.hpp"
#include "spec/system.hpp"

// The timing rules of docs/instruction-set.md: cycles from an instruction's start to its
// retirement, when nothing else wants its banks. They guide the compiler and the watchdog, and the
// core's bench holds the RTL to them. No reported figure comes from them.
namespace chiplane {

Cycles matrix_cycles(const isa::Matrix& instruction, const ArraySpec& array);
Cycles vector_cycles(const isa::Vector& instruction, const ArraySpec& array);
/// A send or a store whose port is always ready.
Cycles outbound_cycles(Bytes bytes, const ArraySpec& array);

/// From the cycle in which a receive or a load takes its last beat to its retirement.
inline constexpr Cycles kInboundDrain = 2;
/// From one instruction's retirement to the start of the next in a matrix, vector or outbound
/// queue.
inline constexpr Cycles kIssueGap = 2;

/// The rule for any instruction of `program`, taking inbound data to arrive a word a cycle.
Cycles nominal_cycles(const Program& program, Queue queue, Count number, const ArraySpec& array);

}  // namespace chiplane
