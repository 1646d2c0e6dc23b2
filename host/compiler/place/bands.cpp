#include "compiler/place/bands.hpp"

namespace chiplane {

Count band_rows(const GraphTensor& tensor, Count positions) {
  // Beyond this many, more bands save no room worth their instructions.
  constexpr Count kMostBands = 4096;
  const Count most = std::max({Count{1}, positions / tensor.cols, tensor.rows / kMostBands});
  return round_up(ceil_div(tensor.rows, ceil_div(tensor.rows, most)), tensor.grain.rows);
}

BandSchedule::BandSchedule(const Graph& graph, LayerId first, LayerId end, Count positions)
    : graph_(graph) {
  for (LayerId id = first; id < end; ++id) {
    if (!graph.tensors[id].is_input) {
      add_layer(id, positions);
    }
  }
}

void BandSchedule::add_layer(LayerId id, Count positions) {
  const GraphTensor& output = graph_.tensors[id];
  const Count band = band_rows(output, positions);
  rounds_ = std::max(rounds_, ceil_div(output.rows, band));

  std::vector<Read> inputs;
  for (const Kernel& kernel : graph_.kernels_of(id)) {
    for (std::size_t n = 0; n < kernel.inputs.size(); ++n) {
      const Count rows = graph_.tensors[kernel.inputs[n]].rows;
      inputs.push_back(
          {&kernel, n, stream_of(kernel.inputs[n], ceil_div(band * rows, output.rows))});
    }
  }
  for (Read& read : inputs) {
    read.reader = streams_.size();
    Stream& source = streams_[read.stream];
    source.readers.push_back(read);
    source.crosses_units =
        source.crosses_units || graph_.on_array(source.ring.tensor) != graph_.on_array(id);
  }
  streams_.push_back({.ring = {id, band}, .is_made = true, .inputs = std::move(inputs)});
}

std::size_t BandSchedule::stream_of(LayerId id, Count band) {
  for (std::size_t index = streams_.size(); index-- > 0;) {
    if (streams_[index].ring.tensor == id) {
      return index;
    }
  }
  streams_.push_back({.ring = {id, band}, .crosses_units = true});
  return streams_.size() - 1;
}

Range BandSchedule::next_band(const Stream& stream) const {
  return between(stream.done,
                 std::min(stream.done + stream.ring.band, graph_.tensors[stream.ring.tensor].rows));
}

bool BandSchedule::can_go(const Stream& layer) const {
  const Range band = next_band(layer);
  if (band.count == 0) {
    return false;
  }
  bool starts_run = true;
  for (const Read& read : layer.inputs) {
    if (const Stream& source = streams_[read.stream]; source.is_made) {
      starts_run = false;
      if (rows_read(graph_, *read.kernel, read.operand, band).end() >
          (read.kernel->on_array() ? source.ready : source.done)) {
        return false;
      }
    }
  }
  return !starts_run || band.first * rounds_ <= round_ * graph_.tensors[layer.ring.tensor].rows;
}

void BandSchedule::make_band(Stream& stream, const Visit& visit) {
  const Range band = next_band(stream);
  for (const Read& read : stream.inputs) {
    const Count needed = rows_read(graph_, *read.kernel, read.operand, band).end();
    for (Stream& source = streams_[read.stream]; source.done < needed;) {
      make_band(source, visit);
    }
  }

  Count oldest = band.first;
  for (const Read& read : stream.readers) {
    if (const Range next = next_band(streams_[read.reader]); next.count > 0) {
      oldest = std::min(oldest, rows_read(graph_, *read.kernel, read.operand, next).first);
    }
  }
  stream.ring.rows = std::max(stream.ring.rows, band.end() - oldest);
  stream.done = band.end();
  // The array reads the vector unit's results a band late, and has other work meanwhile.
  const bool is_last = next_band(stream).count == 0;
  stream.ready = is_last || graph_.on_array(stream.ring.tensor) ? stream.done : band.first;
  visit(stream.ring.tensor, band);
}

bool BandSchedule::take_turns(const Visit& visit) {
  for (Stream& stream : streams_) {
    while (stream.is_made && can_go(stream)) {
      make_band(stream, visit);
    }
  }
  ++round_;
  if (streams_.back().done == 0 || round_ == 1) {
    lead_ = std::min(1.0, real(round_) / real(rounds_));
  }

  return std::ranges::any_of(streams_, [&](const Stream& stream) {
    return stream.is_made && next_band(stream).count > 0;
  });
}

void BandSchedule::walk(const Visit& visit) {
  while (take_turns(visit)) {
  }
  // Rows that a stride leaves unread must still be taken from their sender.
  for (Stream& stream : streams_) {
    while (next_band(stream).count > 0) {
      make_band(stream, visit);
    }
  }
}

void BandSchedule::sample() {
  constexpr Count kBandsEach = 3;
  const auto is_starting = [&](const Stream& stream) {
    return stream.is_made && next_band(stream).count > 0 &&
           stream.done < kBandsEach * stream.ring.band;
  };
  const Visit nobody = [](LayerId, const Range&) {};
  while (take_turns(nobody) && std::ranges::any_of(streams_, is_starting)) {
  }
}

std::vector<RowRing> BandSchedule::rings() const {
  const LayerId last = streams_.back().ring.tensor;
  std::vector<RowRing> rings;
  rings.reserve(streams_.size());
  for (const Stream& stream : streams_) {
    // Room for what a reader takes at a time lets two queues use the ring at once.
    const GraphTensor& tensor = graph_.tensors[stream.ring.tensor];
    const bool is_shared = stream.crosses_units || tensor.is_output || tensor.last_reader > last;
    RowRing ring = stream.ring;
    Count slack = ring.band;
    for (const Read& read : stream.readers) {
      const RowRing& reader = streams_[read.reader].ring;
      slack = std::max(slack, reader.band * tensor.rows / graph_.tensors[reader.tensor].rows);
    }
    ring.rows = std::min(tensor.rows, round_up(ring.rows + (is_shared ? slack : 0), ring.band));
    rings.push_back(ring);
  }
  std::ranges::sort(rings, {}, &RowRing::tensor);
  return rings;
}

}  // namespace chiplane
