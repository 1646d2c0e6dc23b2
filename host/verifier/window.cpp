#include "verifier/window.hpp"

namespace chiplane::verifier {
namespace {

template <class Axis>
Lattice::Loop source_loop(const Axis& axis) {
  return {axis.count, axis.source_step};
}

Extent moved(const Extent& span, Bytes by) { return {span.first + by, span.end + by}; }

/// Widens `hull` to hold `columns` of the rows that start within `rows`.
void include(Extent& hull, const Extent& rows, const Extent& columns) {
  if (rows.empty() || columns.empty()) {
    return;
  }
  const Extent span{rows.first + columns.first, rows.end - 1 + columns.end};
  hull =
      hull.empty() ? span : Extent{std::min(hull.first, span.first), std::max(hull.end, span.end)};
}

}  // namespace

template <class Encoding>
SourceWindow::SourceWindow(const Encoding& instruction, Bytes address, Bytes run,
                           const isa::Axis& groups)
    : source_(instruction.source),
      address_(address),
      images_(source_loop(instruction.positions.image)),
      rows_(source_.y_origin, 1,
            {source_loop(instruction.positions.y), source_loop(instruction.taps_y)}),
      columns_(source_.x_origin, run,
               {source_loop(instruction.positions.x), source_loop(instruction.taps_x),
                source_loop(groups)}) {}

SourceWindow::SourceWindow(const isa::Matrix& instruction)
    : SourceWindow(instruction, instruction.source.address, instruction.run, instruction.groups) {}

SourceWindow::SourceWindow(const isa::Vector& instruction, Bytes address)
    : SourceWindow(instruction, address, instruction.channels, {1}) {}

std::array<Extent, 2> SourceWindow::spans() const {
  const Extent columns = columns_.span_within({0, source_.x_limit});
  std::array<Extent, 2> spans;
  if (source_.ring_size == 0) {
    const Extent images = Lattice(address_, 1, {images_}).span();
    if (const Extent rows = rows_.span_within({0, source_.y_limit}); !rows.empty()) {
      include(spans[0], {images.first + rows.first, images.end - 1 + rows.end}, columns);
    }
    return spans;
  }
  for (Count image = 0; image < images_.count; ++image) {
    const Bytes base = address_ + image * images_.step;
    const Bytes wraps_from = std::clamp<Bytes>(source_.ring_end - base, 0, source_.y_limit);
    include(spans[0], moved(rows_.span_within({0, wraps_from}), base), columns);
    include(spans[1],
            moved(rows_.span_within({wraps_from, source_.y_limit}), base - source_.ring_size),
            columns);
  }
  return spans;
}

void SourceWindow::for_each_run(const std::function<bool(const Extent&)>& skips,
                                const std::function<void(const Extent&)>& visit) const {
  const Extent columns = columns_.span_within({0, source_.x_limit});
  for (Count image = 0; image < images_.count; ++image) {
    rows_.for_each_run({0, source_.y_limit}, [&](const Extent& y) {
      Bytes row = address_ + image * images_.step + y.first;
      row -= row >= source_.ring_end ? source_.ring_size : 0;
      if (!skips(moved(columns, row))) {
        columns_.for_each_run(columns, [&](const Extent& run) { visit(moved(run, row)); });
      }
    });
  }
}

}  // namespace chiplane::verifier
