#include "core/prelude/aligned_memory.hpp"

#include <catch2/catch.hpp>

namespace chiplane {
namespace {

template <class Word, std::size_t Depth>
struct AfterAByte {
  CData byte;
  AlignedMemory<Word, Depth> memory;
};

template <class Word, std::size_t Depth>
constexpr std::size_t place_of_memory() {
  using Model = AfterAByte<Word, Depth>;
  return offsetof(Model, memory);
}

TEST_CASE("a memory starts on a boundary that its size fills, up to a cache line") {
  CHECK(place_of_memory<VlWide<8>, 65'536>() == 64);
  CHECK(place_of_memory<VlWide<8>, 3>() == 32);
  CHECK(place_of_memory<VlWide<7>, 5>() == 4);
  CHECK(place_of_memory<CData, 9>() == 1);
}

}  // namespace
}  // namespace chiplane
