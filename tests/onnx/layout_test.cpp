#include "import/onnx/lower/layout.hpp"

#include <numeric>
#include <random>

#include <catch2/catch.hpp>

namespace chiplane::onnx_import {
namespace {

/// A layout as a table: the address of each element, in ONNX's order.
struct Addresses {
  Dims dims;
  Dims table;

  Count step_of(std::size_t axis) const { return product(dims, axis + 1, dims.size()); }

  Addresses transposed(const Axes& order) const {
    Addresses result{pick(dims, order)};
    for (Count position = 0; position < std::ssize(table); ++position) {
      Count source = 0;
      for (std::size_t axis = 0; axis < order.size(); ++axis) {
        source += position / result.step_of(axis) % result.dims[axis] * step_of(order[axis]);
      }
      result.table.push_back(table[source]);
    }
    return result;
  }

  /// Whether each row along the last axis fills one block of addresses.
  bool has_whole_rows() const {
    const Count row = dims.back();
    for (Count position = 0; position < std::ssize(table); ++position) {
      if (table[position] / row != table[position / row * row] / row) {
        return false;
      }
    }
    return true;
  }
};

Dims random_factors(Count size, std::mt19937& random) {
  Dims dims(1 + random() % 4, 1);
  for (Count prime = 2; size > 1; ++prime) {
    for (; size % prime == 0; size /= prime) {
      dims[random() % dims.size()] *= prime;
    }
  }
  return dims;
}

TEST_CASE("a layout follows reshapes and transposes as a table of addresses does") {
  constexpr Count kElements = 72;
  std::mt19937 random(1);
  int followed = 0;
  for (int round = 0; round < 500; ++round) {
    Addresses addresses{{kElements}, Dims(kElements)};
    std::iota(addresses.table.begin(), addresses.table.end(), 0);
    std::optional<Layout> layout = Layout::plain(addresses.dims);
    for (int step = 0; step < 4 && layout; ++step, ++followed) {
      addresses.dims = random_factors(kElements, random);
      const Dims dims = addresses.dims;
      CHECK((*layout == Layout::plain(dims)) == std::ranges::is_sorted(addresses.table));
      CHECK((!layout->has_last(dims, {dims.size() - 1}) || addresses.has_whole_rows()));
      if (const auto order = layout->order(dims)) {
        CHECK(std::ranges::is_sorted(addresses.transposed(*order).table));
      }
      Axes order = axis_range(0, dims.size());
      std::shuffle(order.begin(), order.end(), random);
      layout = layout->transposed(dims, order);
      addresses = addresses.transposed(order);
    }
  }
  CHECK(followed > 1'500);
}

}  // namespace
}  // namespace chiplane::onnx_import
