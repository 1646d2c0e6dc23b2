#pragma once

#include <vector>

#include "config/field.hpp"

namespace chiplane {

/// A list of layers that is written once, under `blocks`, and used many times.
class LayerBlock {
 public:
  explicit LayerBlock(const config::Field& definition);

  const config::Field& layers() const { return layers_; }

  /// The value of every parameter in one repetition of `use`, an entry of `layers`.
  config::Parameters bind(const config::Field& use, bool is_first) const;

 private:
  config::Field layers_;
  config::Words names_;
  config::Parameters defaults_;
};

/// The blocks of a workload file.
class LayerBlocks {
 public:
  explicit LayerBlocks(const config::Field& root);

  /// The block that an entry of `layers` uses. Refuses any key that such an entry does not take.
  const LayerBlock& used_by(const config::Field& use) const;

 private:
  config::Words names_;
  std::vector<LayerBlock> blocks_;
};

}  // namespace chiplane
