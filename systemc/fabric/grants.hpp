#pragma once

#include <unordered_map>

#include "fabric/packet.hpp"
#include "spec/fifo.hpp"
#include "spec/timeline.hpp"

namespace chiplane {

/// The buffers that other cores have granted to one sender, and that its sends have yet to fill.
class Grants {
 public:
  /// Returns whether the sender's next packet was waiting for this one.
  bool add(const Packet& request, Cycles now);
  /// Gives the sender's next packet its receivers' numbers for the transfer. Returns false, and
  /// must be asked again, while any of them has yet to grant it.
  bool address(Packet& packet);

  /// The last grant of each send that has asked for any.
  const std::vector<Grant>& history() const { return history_; }

 private:
  struct Buffer {
    Count transfer;
    Cycles granted;
  };

  bool gather(const Packet& first);

  std::unordered_map<Count, Fifo<Buffer>> buffers_;  // by receiver
  std::vector<Grant> history_;

  // Of the present send.
  std::vector<Count> transfers_;
  std::shared_ptr<const std::vector<Count>> shared_transfers_;
  Grant last_;
};

}  // namespace chiplane
