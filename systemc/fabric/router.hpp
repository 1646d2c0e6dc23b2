#pragma once

#include <deque>
#include <map>

#include "fabric/node.hpp"

namespace chiplane {

/// A chip's switch in a chain. It joins the core to the host link and to the two neighbours, and
/// forwards what is addressed to other chips.
///
/// The core's data for another chip waits here until that chip has granted a buffer for it, so a
/// packet on a link can always be delivered. Grants have their own port from the core, so they
/// never wait behind that data.
class Router : public Node {
 public:
  Router(const sc_core::sc_module_name& name, Count chip);

  /// When each grant from `peer` arrived.
  const std::vector<Cycles>& grant_times(Count peer) { return peers_[peer].grant_times; }

  Inlet from_previous{*this};
  Inlet from_next{*this};
  Inlet from_host{*this};
  Inlet core_requests{*this};
  Inlet core_data{*this};
  Outlet to_previous{*this};
  Outlet to_next{*this};
  Outlet to_host{*this};
  Outlet to_core{*this};

 private:
  struct Peer {
    std::deque<Count> open_transfers;
    std::vector<Cycles> grant_times;
  };

  void step(Cycles now) override;
  /// Passes on the oldest packet of `inlet`. Returns false if there is none, or it must wait.
  bool route(Inlet& inlet, Cycles now);
  Outlet& way_to(Count destination);

  Count chip_;
  std::map<Count, Peer> peers_;
};

}  // namespace chiplane
