#pragma once

#include "verifier/place.hpp"

namespace chiplane::verifier {

/// The queues of a core's instructions, in an order in which they can start.
using StartOrder = std::vector<Queue>;

/// Runs one inference on all cores together, without time or data, and fails with a cycle of waits
/// if it stops short. One is enough: nothing waits for a later inference, and nothing that starts
/// can hold up an earlier one, so each ends once those before it have.
std::vector<StartOrder> rehearse(const std::vector<Core>& cores);

}  // namespace chiplane::verifier
