#pragma once

#include "compiler/emit/member.hpp"

namespace chiplane {

/// For each member, where it loads its weights of a kernel from. Members of a chip that load the
/// same bytes in the same order share their loads.
std::vector<FarEnd> weight_sources(const StageContext& context, std::span<const Member> members,
                                   std::size_t kernel);

/// The weights of a run that holds them: their place in one member's weight ring, and the loads
/// that have yet to bring them there.
class HeldWeights {
 public:
  HeldWeights() = default;
  /// `sources` are those of the run's kernels.
  HeldWeights(const StageContext& context, const Run& run, Member& member,
              std::span<const FarEnd> sources);

  const Range& place() const { return place_; }
  Bytes address_of(std::size_t kernel) const { return addresses_[kernel - first_kernel_]; }

  /// Loads what is left of a kernel's.
  void load(std::size_t kernel, ProgramBuilder& builder);
  /// During the run before: loads up to `share` of them all, but nothing over `in_use`.
  void load_ahead(double share, const Range& in_use, ProgramBuilder& builder);

 private:
  struct Load {
    std::size_t kernel;
    LayerId layer;
    Range place;
    FarEnd source;
    bool done = false;
  };

  static void make(Load& load, ProgramBuilder& builder);

  std::size_t first_kernel_ = 0;
  Range place_{0, 0};
  std::vector<Bytes> addresses_;
  std::vector<Load> loads_;
  std::size_t passed_ = 0;  // by `load_ahead`
};

}  // namespace chiplane
