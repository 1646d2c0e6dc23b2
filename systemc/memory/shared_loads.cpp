#include "memory/shared_loads.hpp"

#include <fmt/format.h>

#include "spec/error.hpp"

namespace chiplane {

std::vector<Packet> SharedLoads::add(Packet request) {
  const std::vector<Count>& members = *request.group;
  const auto member = std::ranges::lower_bound(members, request.source);
  if (member == members.end() || *member != request.source) {
    throw SimulationError(
        fmt::format("core {} makes a shared load of a group that it is not in", request.source));
  }
  Group& group = group_of(members);
  const Count place = group.asked[member - members.begin()]++ - group.served;
  std::vector<Packet>& requests =
      place < std::ssize(group.open) ? group.open[place] : group.open.emplace_back();
  if (!requests.empty() && requests.front().region != request.region) {
    throw SimulationError(fmt::format("cores {} and {} share a load, but ask for different bytes",
                                      requests.front().source, request.source));
  }
  requests.push_back(std::move(request));
  if (requests.size() < members.size()) {
    return {};
  }
  std::vector<Packet> all = std::move(requests);
  group.open.pop_front();
  ++group.served;
  return all;
}

SharedLoads::Group& SharedLoads::group_of(const std::vector<Count>& members) {
  Group*& group = known_[&members];
  if (group == nullptr) {
    group = &groups_[members];
    group->asked.resize(members.size());
  }
  return *group;
}

}  // namespace chiplane
