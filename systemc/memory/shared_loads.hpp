#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "fabric/packet.hpp"

namespace chiplane {

/// Holds the requests for each shared load until its whole group has asked. The n-th that one core
/// makes with a group goes with the n-th that each other core makes with it.
class SharedLoads {
 public:
  /// Returns all the requests for this load if `request` is the last, and otherwise none.
  std::vector<Packet> add(Packet request);

 private:
  struct Group {
    std::vector<Count> asked;  // by each member
    Count served = 0;
    std::deque<std::vector<Packet>> open;
  };

  Group& group_of(const std::vector<Count>& members);

  std::map<std::vector<Count>, Group> groups_;
  /// Spares a request the comparison of every member.
  std::unordered_map<const std::vector<Count>*, Group*> known_;
};

}  // namespace chiplane
