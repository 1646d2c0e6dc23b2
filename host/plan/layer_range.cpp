#include "plan/layer_range.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/message.hpp"
#include "plan/layer_names.hpp"

namespace chiplane {
namespace {

/// One way to take the text. An end that names no layer has no id.
struct Reading {
  std::string_view first_name;
  std::string_view last_name;
  std::optional<LayerId> first;
  std::optional<LayerId> last;

  int known_ends() const { return (first ? 1 : 0) + (last ? 1 : 0); }
};

class RangeReader {
 public:
  explicit RangeReader(const Model& model) : model_(model), names_(model) {}

  /// A name may hold colons, so any of them may be the one between the names, or none.
  std::vector<Reading> readings_of(std::string_view text) const {
    std::vector<Reading> readings;
    for (auto colon = text.find(':'); colon != std::string_view::npos;
         colon = text.find(':', colon + 1)) {
      readings.push_back(read(text.substr(0, colon), text.substr(colon + 1)));
    }
    readings.push_back(read(text, text));
    return readings;
  }

  std::string why_not(const Reading& reading) const {
    return names_.why_not(reading.first ? reading.last_name : reading.first_name);
  }

 private:
  Reading read(std::string_view first, std::string_view last) const {
    first = names_.find(first) ? first : config::trimmed(first);
    last = names_.find(last) ? last : config::trimmed(last);
    return {first, last, first.empty() ? kInput + 1 : starting_at(first),
            last.empty() ? model_.layers.size() - 1 : names_.up_to(last)};
  }

  std::optional<LayerId> starting_at(std::string_view name) const {
    const std::optional<LayerId> last = names_.up_to(name);
    return last && !names_.find(name) ? *last + 1 : last;
  }

  const Model& model_;
  LayerNames names_;
};

}  // namespace

LayerRange parse_layer_range(std::string_view text, const Model& model, std::string_view place) {
  const auto refuse = [&](const std::string& problem) { config::refuse_at(place, problem); };
  if (config::trimmed(text).empty()) {
    refuse("found nothing; expected FIRST:LAST, or the name of one layer");
  }
  const RangeReader reader(model);
  const std::vector<Reading> readings = reader.readings_of(text);
  const Reading& best = *std::ranges::max_element(readings, {}, &Reading::known_ends);
  if (!best.first || !best.last) {
    config::refuse_at(place, reader.why_not(best));
  }
  for (const Reading& other : readings) {
    if (other.first && other.last && (other.first != best.first || other.last != best.last)) {
      refuse(fmt::format(
          "{} can be read in two ways, since names of layers hold colons; put spaces around the "
          "colon between FIRST and LAST",
          config::quote(text)));
    }
  }
  if (*best.first > *best.last) {
    refuse(fmt::format("no layer runs from {} to {}; expected FIRST to come no later than LAST",
                       config::quote(best.first_name), config::quote(best.last_name)));
  }
  return {*best.first, *best.last + 1};
}

}  // namespace chiplane
