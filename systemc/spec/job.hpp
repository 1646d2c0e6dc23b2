#pragma once

#include <string>

#include "spec/program.hpp"

namespace chiplane {

/// Host memory holds every inference's input, and then every inference's outputs.
struct HostLayout {
  Count inferences = 1;
  Bytes input_bytes = 0;
  Bytes output_bytes = 0;

  Bytes outputs_address() const { return inferences * input_bytes; }
};

/// Everything that the platform needs for a run.
struct Job {
  std::vector<Program> programs;  // one a chip; empty for a spare chip
  HostLayout host;
  ByteString inputs;
  std::vector<std::string> layer_names;  // for messages
};

}  // namespace chiplane
