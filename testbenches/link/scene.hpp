#pragma once

#include <list>
#include <memory>

#include "fabric/link.hpp"
#include "harness/bench.hpp"
#include "link/ends.hpp"

namespace chiplane::bench {

/// A nanosecond is a cycle.
inline constexpr Frequency kClock{1e9};

/// 16 bytes a cycle, with no coding and no header, and credits to spare.
inline LinkSpec plain_link(Cycles latency) {
  return {.encoding = {1, 1},
          .header = 0,
          .latency = to_seconds(static_cast<double>(latency), kClock),
          .credits = 1'000};
}

/// One experiment. SystemC elaborates once a process, so all scenes are built, run side by side,
/// and then checked.
class Scene : public sc_core::sc_module {
 public:
  /// Sets the bench's cycle to that of whatever it is checking.
  virtual void check(Bench& bench) const = 0;

 protected:
  explicit Scene(const sc_core::sc_module_name& name) : sc_module(name) {}

  Link& lay(const LinkSpec& spec, Outlet& from, Inlet& to) {
    return links_.emplace_back(sc_core::sc_gen_unique_name("link"), spec, kClock, from, to);
  }

 private:
  std::list<Link> links_;
};

using Scenes = std::vector<std::unique_ptr<Scene>>;

void add_link_scenes(Scenes& scenes, Random& random);
void add_router_scenes(Scenes& scenes, Random& random);
void add_memory_scenes(Scenes& scenes, Random& random);

}  // namespace chiplane::bench
