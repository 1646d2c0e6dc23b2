#include "import/remarks.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace chiplane {
namespace {

constexpr std::size_t kMostListed = 24;

}  // namespace

void Remarks::add(std::string_view sentence, std::string item) {
  auto remark = std::ranges::find(remarks_, sentence, &Remark::sentence);
  if (remark == remarks_.end()) {
    remark = remarks_.insert(remark, {std::string(sentence)});
  }
  if (std::ranges::find(remark->items, item) != remark->items.end()) {
    return;
  }
  if (remark->items.size() < kMostListed) {
    remark->items.push_back(std::move(item));
  } else {
    ++remark->unlisted;
  }
}

void Remarks::assume_in(ModelBuilder& builder) const {
  for (const Remark& remark : remarks_) {
    builder.assume(
        fmt::format("{}: {}{}.", remark.sentence, fmt::join(remark.items, ", "),
                    remark.unlisted == 0 ? "" : fmt::format(" and {} more", remark.unlisted)));
  }
}

}  // namespace chiplane
