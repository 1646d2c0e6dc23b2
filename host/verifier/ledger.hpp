#pragma once

#include <map>
#include <memory_resource>

#include "verifier/footprint.hpp"
#include "verifier/precedence.hpp"

namespace chiplane::verifier {

/// Remembers the last instructions that may have touched each byte of a memory. It errs only
/// towards later ones, so an access that follows those follows all that it conflicts with.
class Ledger {
 public:
  /// For each queue, the count past which no instruction conflicts with `access`.
  Retired rivals_of(const Access& access) const;
  /// The same, and then notes that the `count`th instruction of `queue` makes it.
  Retired add(const Access& access, Queue queue, std::int32_t count);

 private:
  struct Users {
    Retired touched;
    Retired written;
  };
  using Stretches = std::pmr::map<Bytes, Users>;  // by first address

  std::pmr::unsynchronized_pool_resource pool_;
  Stretches stretches_{{{0, Users{}}, {std::numeric_limits<Bytes>::max(), Users{}}}, &pool_};
};

}  // namespace chiplane::verifier
