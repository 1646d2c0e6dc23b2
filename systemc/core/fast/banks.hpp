#pragma once

#include <algorithm>
#include <array>

#include "spec/units.hpp"

namespace chiplane::fast {

/// A set of SRAM banks, one bit each.
using Banks = std::uint64_t;

/// Less work or speed than this is none.
inline constexpr double kNegligible = 1e-6;

class BankMap {
 public:
  explicit BankMap(Bytes bank_bytes) : bank_bytes_(static_cast<std::uint32_t>(bank_bytes)) {}

  /// The banks of the bytes from `first` to `last`, both included.
  Banks between(Bytes first, Bytes last) const {
    return ~Banks{0} << bank_of(first) & ~Banks{0} >> (kLast - bank_of(last));
  }
  Banks of(Bytes address, Bytes length) const { return between(address, address + length - 1); }

 private:
  static constexpr std::uint32_t kLast = 63;

  std::uint32_t bank_of(Bytes address) const {
    return std::min(kLast, static_cast<std::uint32_t>(address) / bank_bytes_);
  }

  std::uint32_t bank_bytes_;
};

/// Shares out the banks' reads, or their writes, among ports that ask in order of priority.
class Arbiter {
 public:
  /// The share of the cycles in which the ports before have left all of `banks` free.
  double free(Banks banks) const {
    double share = 1;
    for (std::size_t port = 0; port < ports_; ++port) {
      share -= (claims_[port].banks & banks) != 0 ? claims_[port].share : 0;
    }
    return share < kNegligible ? 0 : share;
  }

  void clear() { ports_ = 0; }
  void claim(Banks banks, double share) {
    if (banks != 0 && share > 0) {
      claims_.at(ports_++) = {banks, share};
    }
  }

 private:
  struct Claim {
    Banks banks;
    double share;
  };

  std::array<Claim, 5> claims_{};
  std::size_t ports_ = 0;
};

}  // namespace chiplane::fast
