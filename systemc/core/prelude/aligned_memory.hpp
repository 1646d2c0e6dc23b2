#pragma once

#include <algorithm>
#include <cstddef>

#include <verilated.h>

namespace chiplane {

/// The largest power of two that divides `bytes`, up to a cache line. An array that starts on such
/// a boundary has the arrays within it on theirs.
constexpr std::size_t boundary_for(std::size_t bytes) {
  return std::min<std::size_t>(bytes & -bytes, 64);
}

/// Verilator's unpacked array, placed so that its words do not straddle cache lines needlessly.
template <class Word, std::size_t Depth>
using AlignedMemory [[gnu::aligned(boundary_for(sizeof(Word) * Depth))]] = VlUnpacked<Word, Depth>;

}  // namespace chiplane
