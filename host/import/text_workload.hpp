#pragma once

#include <string>

#include "import/workload_options.hpp"
#include "model/builder.hpp"

namespace chiplane {

/// What the reader of a text format is given.
struct TextWorkload {
  std::string source;  // the file, for messages
  std::string name;    // of the model, unless the text gives one
  std::string text;

  /// A model without layers, which states that no such file holds data.
  static ModelBuilder start(std::string name, Count batch);
  /// The finished model. A fault in the whole of it is laid to this file.
  Model finish(ModelBuilder&& builder) const;
};

/// Appends the layer, and lays any fault in it to `place`.
LayerId append_at(std::string_view place, ModelBuilder& builder, Layer layer);

}  // namespace chiplane
