#pragma once

#include "spec/region.hpp"

namespace chiplane {

/// The one transaction type of the platform.
struct Packet {
  enum class Kind {
    Request,  // "there is room for this transfer": a grant to a chip, a read to a memory
    Data,
  };

  Kind kind = Kind::Data;
  Count source = 0;
  Count destination = 0;
  Count transfer = 0;  // the requester's number for the transfer, which its data carries back
  Region region;       // of the whole transfer
  Bytes offset = 0;    // of `data` within the transfer
  ByteString data;

  Bytes size() const { return std::ssize(data); }
  bool ends_transfer() const { return offset + size() == region.bytes(); }
};

}  // namespace chiplane
