#pragma once

#include "spec/runs.hpp"

namespace chiplane {

/// How a transfer is cut into beats. A beat is a word, unless its run ends sooner.
class Beats {
 public:
  Beats() = default;
  Beats(const Runs& runs, Bytes word)
      : runs_(runs),
        word_(word),
        per_run_(ceil_div(runs.run, word)),
        count_(covering(runs.bytes)) {}

  const Runs& runs() const { return runs_; }
  Count count() const { return count_; }
  /// The beats up to the one that completes the first `bytes`.
  Count covering(Bytes bytes) const {
    return bytes / runs_.run * per_run_ + ceil_div(bytes % runs_.run, word_);
  }
  Bytes bytes_in(Count first_beats) const {
    return first_beats / per_run_ * runs_.run + first_beats % per_run_ * word_;
  }

  /// On the way in, a beat also ends with its packet. These are the beats of one at `offset`.
  Count of_packet(Bytes offset, Bytes payload) const {
    return between(offset, offset + payload, runs_.run);
  }
  /// The same for equal packets in a row. If they are several, `payload` divides `offset`.
  Count of_packets(Bytes offset, Bytes payload, Count packets) const;

 private:
  /// The beats of the bytes [first, end), if they are also cut at each multiple of `grid`.
  Count between(Bytes first, Bytes end, Bytes grid) const;

  Runs runs_;
  Bytes word_ = 1;
  Count per_run_ = 1;
  Count count_ = 0;
};

}  // namespace chiplane
