#pragma once

#include <functional>

#include "compiler/tile/part.hpp"

// The layers of a run take turns, each making a band of rows when its inputs have come far enough.
// A tensor that they pass on then needs only a ring of rows.
namespace chiplane {

/// The ring through which the rows of a tensor pass. Row n lies at n modulo `rows`.
struct RowRing {
  LayerId tensor = 0;
  Count band = 1;  // the rows that enter at a time
  Count rows = 0;  // a multiple of `band`, or all the tensor's
};

/// The rows of a layer's band, for bands of about `positions` pixels.
Count band_rows(const GraphTensor& tensor, Count positions);

/// The order of the bands of a run, and the rings that it needs.
class BandSchedule {
 public:
  /// Told of each band: a layer's, or one of a tensor from outside that must now be brought in.
  using Visit = std::function<void(LayerId tensor, const Range& rows)>;

  /// Every layer in [first, end) must be an input, or have rows that need only some of its inputs'.
  BandSchedule(const Graph& graph, LayerId first, LayerId end, Count positions);

  /// Goes through the whole run.
  void walk(const Visit& visit);
  /// Goes on only until all layers are in their stride, which nearly always settles the rings.
  void sample();

  /// After a walk or a sample: one for every tensor that the run reads or makes, by id.
  std::vector<RowRing> rings() const;
  /// Likewise: the share of the run that lies before the first band of its last layer.
  double lead() const { return lead_; }

 private:
  /// A kernel's input.
  struct Read {
    const Kernel* kernel;
    std::size_t operand;
    std::size_t stream;
    std::size_t reader;
  };

  /// A tensor, and how far it has come.
  struct Stream {
    RowRing ring;
    bool is_made = false;
    bool crosses_units = false;
    std::vector<Read> inputs;
    std::vector<Read> readers;
    Count done = 0;
    Count ready = 0;  // what the array may read without waiting for the vector unit
  };

  void add_layer(LayerId id, Count positions);
  std::size_t stream_of(LayerId id, Count band);
  Range next_band(const Stream& stream) const;
  bool can_go(const Stream& layer) const;
  void make_band(Stream& stream, const Visit& visit);
  /// Returns whether any band is left.
  bool take_turns(const Visit& visit);

  const Graph& graph_;
  std::vector<Stream> streams_;
  Count rounds_ = 1;  // over which the layers that start the run spread their bands
  Count round_ = 0;
  double lead_ = 1;
};

}  // namespace chiplane
