#pragma once

#include "verifier/place.hpp"

namespace chiplane::verifier {

/// A number of instructions of each queue, counted through the first two inferences.
using Retired = PerQueue<std::int32_t>;

inline void raise_to(Retired& counts, const Retired& least) {
  for (std::size_t queue = 0; queue < counts.values.size(); ++queue) {
    counts.values[queue] = std::max(counts.values[queue], least.values[queue]);
  }
}

/// Works out what has certainly retired when an instruction starts: by its own waits, by its
/// queue's order, and by all that those in turn waited for.
class Precedence {
 public:
  explicit Precedence(const Program& program);

  /// For the next instruction of `queue`. All that it waits for must have been started.
  Retired start(Queue queue);
  /// Whether that is all of the first inference.
  bool ends_first(const Retired& retired) const;

 private:
  void learn(Retired& retired, Queue queue, Count count) const;

  const Program& program_;
  PerQueue<Count> sizes_;
  PerQueue<std::vector<Retired>> at_start_;
};

}  // namespace chiplane::verifier
