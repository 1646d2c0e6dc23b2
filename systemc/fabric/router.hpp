#pragma once

#include <deque>

#include "fabric/grants.hpp"
#include "fabric/hub.hpp"

namespace chiplane {

/// A chip's switch in a chain. It joins the cores to each other, to the host link and to the two
/// neighbours, and forwards what is addressed to other chips. It copies a multicast to each
/// receiver here, and once to each side on which there are more.
///
/// A core's data waits here until every receiver has granted a buffer for it, so a packet on a link
/// can always be delivered. Grants have their own port from each core, so they never wait behind
/// that data. Packets that lack a credit go in the order of `Rank`, and cores take turns.
class Router : public Hub {
 public:
  Router(const sc_core::sc_module_name& name, Count chip, Count cores = 1);

  Inlet& from_previous() { return inputs_[FromPrevious].inlet; }
  Inlet& from_next() { return inputs_[FromNext].inlet; }
  Inlet& from_host() { return inputs_[FromHost].inlet; }
  Outlet& to_previous() { return outputs_[ToPrevious].outlet; }
  Outlet& to_next() { return outputs_[ToNext].outlet; }
  Outlet& to_host() { return outputs_[ToHost].outlet; }

  // These take a core's index on the chip.
  Inlet& core_requests(Count core) { return inputs_[Requests + core].inlet; }
  Inlet& core_data(Count core) { return inputs_[data_port(core)].inlet; }
  Outlet& to_core(Count core) { return outputs_[ToCores + core].outlet; }
  const std::vector<Grant>& grants(Count core) const { return grants_[core].history(); }

  /// What cores have received from cores of this chip.
  Bytes exchanged_bytes() const { return exchanged_bytes_; }

 private:
  enum Rank : Count { FromPrevious, FromNext, FromHost, Requests, Data, Ranks };
  enum Way : Count { ToPrevious, ToNext, ToHost, ToCores };

  struct Input {
    Input(Node& owner, Count port, Rank its_rank) : inlet(owner, port), rank(its_rank) {}

    Inlet inlet;
    Rank rank;
    // Of its oldest packet: the receivers [next, end) are owed a copy, and when the others' left.
    Count next = 0;
    Count end = 0;
    Passage left;
    bool in_line = false;
  };

  /// Its port's number is negative, so credits are counted before packets are moved.
  struct Output {
    Output(Node& owner, Count way) : outlet(owner, ~way) {}

    Outlet outlet;
    std::array<Fifo<Count>, Ranks> lines;  // the inputs that wait for a credit
  };

  void serve(Count port, Cycles now) override;
  void call_lines(Count way, Cycles now);
  /// Passes on the oldest packet of an input. Returns false if it must wait.
  bool route(Count port, Packet& packet, Cycles now);
  void choose_receivers(Input& input, const Packet& packet) const;
  /// Whether `port` may send on `way` now. If not, it is called when it may.
  bool take_turn(Count port, Count way, Cycles now);
  void send_copy(Input& input, Packet& packet, Count way, Cycles now);

  Count data_port(Count core) const { return Requests + cores_ + core; }
  Count way_to(Count destination) const;

  Count first_core_;
  Count cores_;
  std::deque<Input> inputs_;
  std::deque<Output> outputs_;
  std::vector<Grants> grants_;  // of each core
  Bytes exchanged_bytes_ = 0;
};

}  // namespace chiplane
