#pragma once

#include <string>
#include <vector>

#include "model/builder.hpp"

namespace chiplane {

/// Assumptions that may hold in many places, each to be stated once with a list of them.
class Remarks {
 public:
  /// `sentence` has no full stop, and `item` is fit to print.
  void add(std::string_view sentence, std::string item);

  /// "Sentence: item, item and 3 more."
  void assume_in(ModelBuilder& builder) const;

 private:
  struct Remark {
    std::string sentence;
    std::vector<std::string> items;
    Count unlisted = 0;
  };

  std::vector<Remark> remarks_;
};

}  // namespace chiplane
