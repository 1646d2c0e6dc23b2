#pragma once

#include "compiler/partition/partition.hpp"
#include "compiler/partition/pipeline.hpp"

namespace chiplane {

/// The best pipeline that it finds on `chips` chips, with the `pinned` layers on each if there are
/// any. It partitions by a quick estimate, places the stages, corrects the estimate by what that
/// shows, and goes round again.
std::variant<Pipeline, Misfit> search_pipeline(Workshop& workshop, Count chips,
                                               std::span<const Portion> pinned);

}  // namespace chiplane
