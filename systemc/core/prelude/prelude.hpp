#pragma once

// The compiler reads this before a core's Verilated C++, which then calls these operations in place
// of Verilator's own. docs/architecture.md has the reasons.

#include "aligned_memory.hpp"
#include "wide_values.hpp"

#undef VL_COND_WIWW

#define VL_AND_W chiplane::wide::both
#define VL_ASSIGN_W chiplane::wide::assign
#define VL_ASSIGNSEL_WI chiplane::wide::set_lane
#define VL_ASSIGNSEL_WW chiplane::wide::set_part
#define VL_CONCAT_WWW chiplane::wide::join
#define VL_COND_WIWW chiplane::wide::choose
#define VL_CONST_W_1X chiplane::wide::constant
#define VL_EXTEND_WW chiplane::wide::extend
#define VL_EXTENDS_QI chiplane::wide::with_sign
#define VL_MULS_QQQ chiplane::wide::signed_product
#define VL_NOT_W chiplane::wide::inverse
#define VL_OR_W chiplane::wide::either
#define VL_SEL_IWII chiplane::wide::lane
#define VL_SEL_QWII chiplane::wide::long_lane
#define VL_SEL_WWII chiplane::wide::part
#define VL_SHIFTL_WWI(bits, ...) chiplane::wide::shift_left<bits>(__VA_ARGS__)
#define VL_SHIFTR_WWI(bits, ...) chiplane::wide::shift_right<bits>(__VA_ARGS__)
#define VL_SHIFTRS_QQI chiplane::wide::signed_shift
#define VL_ZERO_W chiplane::wide::zero

#pragma GCC diagnostic ignored "-Wignored-attributes"  // of an array within another
#define VlUnpacked chiplane::AlignedMemory

// What runs in every cycle has those inlined, and what runs once is not worth optimising.
#undef VL_INLINE_OPT
#undef VL_ATTR_COLD
#define VL_INLINE_OPT [[gnu::flatten, gnu::noinline]]
#define VL_ATTR_COLD [[gnu::cold, gnu::noinline, gnu::optimize("O0")]]

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): Verilator's names
class Vcore___024root;
[[gnu::flatten]] void Vcore___024root___eval(Vcore___024root* model);

#if VERILATOR_VERSION_INTEGER == 5006000
namespace chiplane {

/// The clocks that have ticked. This Verilator keeps a flag for each; later ones keep bits, too.
template <std::size_t Clocks>
class Triggers {
 public:
  struct Bit {
    std::uint64_t& bits;
    std::size_t place;

    void operator=(unsigned value) const {  // NOLINT(misc-unconventional-assign-operator)
      bits = (bits & ~(1ULL << place)) | std::uint64_t{value & 1} << place;
    }
    operator bool() const { return (bits >> place & 1) != 0; }
  };

  Bit at(std::size_t place) { return {bits_, place}; }
  bool any() const { return (bits_ & ((1ULL << Clocks) - 1)) != 0; }
  void clear() { bits_ = 0; }
  void set(const Triggers& other) { bits_ |= other.bits_; }
  void andNot(const Triggers& all, const Triggers& without) { bits_ = all.bits_ & ~without.bits_; }

 private:
  std::uint64_t bits_ = 0;
};

template <std::size_t Clocks>
using TriggersOf = std::conditional_t<(Clocks < 64), Triggers<Clocks>, VlTriggerVec<Clocks>>;

}  // namespace chiplane

#define VlTriggerVec chiplane::TriggersOf
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
