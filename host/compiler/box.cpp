#include "compiler/box.hpp"

namespace chiplane {

Region Buffer::region_of(const Box& part) const {
  Region region{.address = address + (part.images.first - box.images.first) * box.image_bytes() +
                           (part.rows.first - box.rows.first) * box.row_bytes() +
                           (part.cols.first - box.cols.first) * box.pixel_bytes() +
                           (part.channels.first - box.channels.first),
                .run = part.channels.count,
                .levels = {{{part.cols.count, box.pixel_bytes()},
                            {part.rows.count, box.row_bytes()},
                            {part.images.count, box.image_bytes()}}}};
  for (Region::Level& level : region.levels) {
    if (level.step != region.run) {
      break;
    }
    region.run *= level.count;
    level = {};
  }
  return region;
}

Range Buffer::span_of(const Box& part) const {
  const Region region = region_of(part);
  return {region.address, region.end() - region.address};
}

}  // namespace chiplane
