#pragma once

#include "compiler/hazards.hpp"

namespace chiplane {

/// Collects instructions in an order that would be right on one queue, and works out their waits.
class ProgramBuilder {
 public:
  /// A matrix or vector instruction of `layer`. It writes `written`, unless that is empty, within
  /// `out`, whose box is a part of `tensor`.
  template <class Encoding>
  void compute(const Encoding& encoding, std::size_t layer, std::size_t kernel,
               const std::vector<Range>& reads, Range written, const Buffer& out,
               const Box& tensor) {
    Action action;
    for (const Range& read : reads) {
      action.accesses.push_back({read, false});
    }
    if (written.count > 0) {
      action.accesses.push_back({written, true});
    }
    const Compute<Encoding> step{
        {.layer = layer}, encoding, kernel, out.address, Buffer{0, tensor}.region_of(out.box)};
    if constexpr (std::is_same_v<Encoding, isa::Matrix>) {
      program_.matrix.push_back(step);
    } else {
      program_.vector.push_back(step);
      action.queue = Queue::Vector;
    }
    add(std::move(action));
  }

  void transfer(Queue queue, const Transfer& transfer);
  /// A load or a store between dense bytes at `address` and `remote`.
  void dram(Queue queue, std::size_t layer, Bytes address, const Region& remote);

  Program finish() &&;

 private:
  void add(Action action);

  Program program_;
  std::vector<Action> actions_;
};

}  // namespace chiplane
