#pragma once

#include "model/operands.hpp"
#include "spec/program.hpp"

namespace chiplane::bench {

/// What a vector instruction writes, in order, on a unit of `lanes` lanes.
std::vector<Segment> run_vector(isa::Vector instruction, Count lanes, const Reader& read);

}  // namespace chiplane::bench
