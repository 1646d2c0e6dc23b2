#pragma once

#include "spec/measurement.hpp"

namespace chiplane {

/// The time between inferences in the steady state: the mean spacing of the outputs over whole
/// rounds of replicas, and no less than the busiest resource needs. Where no replica ran twice
/// there is no steady state, and it is the run's length over its inferences.
double interval_cycles(const Measurement& measured);

}  // namespace chiplane
