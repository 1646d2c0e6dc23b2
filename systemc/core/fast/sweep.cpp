#include "core/fast/sweep.hpp"

namespace chiplane::fast {
namespace {

/// The steps of `axis` at which some of `length` bytes from `origin` on lie within [0, limit).
Sweep::Real within_limit(const isa::Axis& axis, Bytes origin, Bytes length, Bytes limit) {
  const auto steps_to_cover = [&](Bytes distance) -> Count {
    if (distance <= 0) {
      return 0;
    }
    return distance > Count{axis.count - 1} * axis.source_step
               ? axis.count
               : ceil_div(distance, axis.source_step);
  };
  const Count first = steps_to_cover(1 - length - origin);
  const Count end = std::max(first, steps_to_cover(limit - origin));
  return {first, end, end - first};
}

}  // namespace

Sweep::Real Sweep::real_positions() const {
  const Real rows =
      within_limit(positions_.y, source_.y_origin + patch_.y, patch_.reach + 1, source_.y_limit);
  const Real cols =
      within_limit(positions_.x, source_.x_origin + patch_.x, patch_.length, source_.x_limit);
  const Count images = positions_.image.count;
  if (rows.count == 0 || cols.count == 0) {
    return {};
  }
  return {rows.first * positions_.x.count + cols.first,
          ((images - 1) * positions_.y.count + rows.end - 1) * positions_.x.count + cols.end,
          images * rows.count * cols.count};
}

Sweep::Real Sweep::real_taps(const Place& place, const isa::Taps& taps) const {
  const Bytes y = source_.y_origin + patch_.y + place.y * positions_.y.source_step;
  const Bytes x = source_.x_origin + patch_.x + place.x * positions_.x.source_step;
  return y < 0 || y >= source_.y_limit
             ? Real{}
             : within_limit({taps.count, taps.source_step}, x, patch_.length, source_.x_limit);
}

Sweep::Place Sweep::place_of(Count position) const {
  if (position < positions_.x.count) {
    return {0, 0, position};
  }
  const Count row = position / positions_.x.count;
  return {row / positions_.y.count, row % positions_.y.count, position % positions_.x.count};
}

Touch Sweep::touch(const BankMap& map, const Place& place, Bytes shift) const {
  const Bytes image = source_.address + shift + place.image * positions_.image.source_step;
  const Bytes y = source_.y_origin + patch_.y + place.y * positions_.y.source_step;
  const Bytes x = source_.x_origin + patch_.x + place.x * positions_.x.source_step;
  const Byte first = byte_at(image, y, x);
  const Byte last = byte_at(image, y + patch_.reach, x + patch_.length - 1);
  if (first.wrapped == last.wrapped) {
    return {.banks = map.between(first.address, last.address), .laps = first.wrapped ? 2 : 0};
  }
  return {.banks = map.between(first.address, source_.ring_end - 1) |
                   map.between(source_.ring_end - source_.ring_size, last.address),
          .laps = 1};
}

Sweep::Byte Sweep::byte_at(Bytes image, Bytes y, Bytes x) const {
  const Bytes row = image + std::clamp<Bytes>(y, 0, source_.y_limit - 1);
  const Bytes within =
      y < 0 || y >= source_.y_limit ? 0 : std::clamp<Bytes>(x, 0, source_.x_limit - 1);
  const bool wrapped = source_.ring_size != 0 && row >= source_.ring_end;
  return {row + within - (wrapped ? source_.ring_size : 0), wrapped};
}

Bytes Sweep::target_offset(const Place& place) const {
  return place.image * positions_.image.target_step + place.y * positions_.y.target_step +
         place.x * positions_.x.target_step;
}

}  // namespace chiplane::fast
