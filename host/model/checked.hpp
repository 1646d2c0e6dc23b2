#pragma once

#include <initializer_list>

#include "spec/error.hpp"
#include "spec/units.hpp"

namespace chiplane {

// Arithmetic on counts that is exact or throws `InputError`.

inline Count checked_sum(Count a, Count b) {
  Count sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) {
    throw InputError("the workload's counts exceed 2^63 - 1");
  }
  return sum;
}

inline Count checked_product(std::initializer_list<Count> factors) {
  Count product = 1;
  for (const Count factor : factors) {
    if (__builtin_mul_overflow(product, factor, &product)) {
      throw InputError("the workload's counts exceed 2^63 - 1");
    }
  }
  return product;
}

}  // namespace chiplane
