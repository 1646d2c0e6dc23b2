#pragma once

#include "fabric/packet.hpp"
#include "spec/fifo.hpp"

namespace chiplane {

/// A sender's credits: those in hand, and those on their way back. A train needs one and borrows
/// the rest, which then come back no sooner than if each packet had waited for its own.
class Credits {
 public:
  explicit Credits(Count window = 0) : window_(window), in_hand_(window) {}

  /// The first cycle from `time` on at which `count` are in hand, or `kNever` if by `time` no word
  /// of that many has come.
  Cycles due(Count count, Cycles time);
  /// The first cycle after `time` at which word of more is known to come.
  Cycles next_word(Cycles time) const;

  /// Returns the least cycle at which the last of these packets can follow a first at `time`.
  Cycles spend(Count packets, Cycles time);
  /// `freed.each` is the time that one credit takes to go round if it never queues.
  void give_back(Count count, const Passage& freed);

 private:
  /// The credits of one train.
  struct Batch {
    Count number;  // of the first, among all that ever came back
    Count count;
    Passage freed;
    Cycles window_end;  // when the last of the first window's worth comes back
    Cycles end;
  };

  Cycles time_of(const Batch& batch, Count index) const;

  Count window_;
  Count in_hand_;  // negative while some are borrowed
  Count returned_ = 0;
  Count in_order_from_ = 0;  // the last credit that overtook others
  Cycles round_ = 0;         // of the last train
  Fifo<Batch> returning_;    // in the order in which they begin to arrive
  Fifo<Batch> reused_;       // by number: those on which packets still out may have travelled
};

}  // namespace chiplane
