#pragma once

#include "verifier/place.hpp"

namespace chiplane::verifier {

/// Fails if an instruction waits for one that its inference lacks, breaks the contract of
/// `Transfer`, or touches bytes that the program does not tell.
void check_well_formed(const Core& core);

}  // namespace chiplane::verifier
