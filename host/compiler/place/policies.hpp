#pragma once

#include "compiler/place/placement.hpp"
#include "compiler/place/run_choice.hpp"

namespace chiplane {

/// The ways to share out the SRAM that are worth trying for a stage.
class Policies {
 public:
  /// `weights` are those of its fullest member.
  Policies(const Workshop& workshop, const Holdings& holdings, Streaming streaming,
           const Layout& layout, Bytes weights);

  /// Everything whole in SRAM, unless that is ruled out.
  std::optional<Policy> roomy() const;
  std::vector<Policy> all() const;

 private:
  /// Tensors of up to `largest` bytes stay in SRAM. The network's inputs and outputs that do not
  /// may stay with the host.
  std::vector<Tier> tiers(Bytes largest, bool uses_host) const;
  bool can_stay_at_host(const Holding& holding) const;
  std::vector<Bytes> rooms() const;
  std::vector<Bytes> largest_kept(Bytes room) const;

  const Graph& graph_;
  const SystemSpec& system_;
  const Holdings& holdings_;
  Streaming streaming_;
  const Layout& layout_;
  Bytes weights_;
};

}  // namespace chiplane
