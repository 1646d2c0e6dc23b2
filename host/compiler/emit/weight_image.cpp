#include "compiler/emit/weight_image.hpp"

#include "compiler/emit/encode.hpp"

namespace chiplane {
namespace {

/// Appends rows as wide as the array, each with one byte for every channel of a block.
class Packer {
 public:
  Packer(const Model& model, const LayerParameters& numbers, const Kernel& kernel, Count width)
      : layer_(model.layers[kernel.layer]),
        numbers_(numbers),
        kernel_(kernel),
        width_(width),
        layer_inputs_(model.input_shape(kernel.layer).channels / layer_.groups),
        layer_outputs_(layer_.shape.channels / layer_.groups) {}

  void add_weights(const Range& block, const Range& depth) {
    const Pair& taps = kernel_.window.kernel;
    std::uint8_t* rows = add_rows(taps.area() * depth.count);
    for (Count lane = 0; lane < block.count; ++lane) {
      const Count channel = kernel_.first_filter + block.first + lane;
      const std::uint8_t* filter =
          &numbers_.weights[channel * layer_.window.kernel.area() * layer_inputs_];
      // Of several merged groups, a channel reads only its own; the rest weigh nothing.
      const Count own = kernel_.on_array() ? channel % kernel_.group_outputs() / layer_outputs_ : 0;
      for (Count tap = 0; tap < taps.area(); ++tap) {
        for (Count input = depth.first; input < depth.end(); ++input) {
          const Count share = input < layer_inputs_ ? 0 : input / layer_inputs_;
          const Count within = input - share * layer_inputs_;
          const Count layer_tap = stacked() ? share * taps.x + tap : tap;
          rows[(tap * depth.count + input - depth.first) * width_ + lane] =
              stacked() || share == own ? filter[layer_tap * layer_inputs_ + within]
                                        : numbers_.weight_zeros[channel];
        }
      }
    }
  }

  void add_records(const Range& block) {
    std::uint8_t* planes = add_rows(isa::kRecordBytes);
    for (Count lane = 0; lane < block.count; ++lane) {
      const Count channel = kernel_.first_filter + block.first + lane;
      for (Count byte = 0; byte < 4; ++byte) {
        planes[byte * width_ + lane] = numbers_.biases[channel] >> 8 * byte;
        planes[(4 + byte) * width_ + lane] = encode_scale(numbers_.rescales[channel]) >> 8 * byte;
      }
      planes[8 * width_ + lane] = numbers_.weight_zeros[channel];
    }
  }

  ByteString image;

 private:
  bool stacked() const { return kernel_.window.kernel.y != layer_.window.kernel.y; }

  std::uint8_t* add_rows(Count count) {
    image.resize(image.size() + count * width_);
    return &*(image.end() - count * width_);
  }

  const Layer& layer_;
  const LayerParameters& numbers_;
  const Kernel& kernel_;
  Count width_;
  Count layer_inputs_;  // of each of the layer's own groups
  Count layer_outputs_;
};

/// The layer's output channels that share each pass over the array's columns.
std::vector<Range> blocks_of(const Kernel& kernel, const Slice& slice, Count width) {
  std::vector<Range> blocks;
  for (Count group = slice.groups.first; group < slice.groups.end(); ++group) {
    for (Count first = slice.channels.first; first < slice.channels.end(); first += width) {
      blocks.push_back(
          {group * kernel.group_outputs() + first, std::min(width, slice.channels.end() - first)});
    }
  }
  return blocks;
}

}  // namespace

ByteString weight_image(const Model& model, const LayerParameters& numbers, const Kernel& kernel,
                        const Tile& tile, const ArraySpec& array) {
  Packer packer(model, numbers, kernel, array.cols);
  packer.image.reserve(weight_bytes(kernel, array));
  for (const Slice& slice : slices_of(kernel, tile, array)) {
    const std::vector<Range> blocks = blocks_of(kernel, slice, array.cols);
    for (const Range& block : blocks) {
      if (!kernel.on_array()) {
        packer.add_records(block);
      }
      packer.add_weights(block, slice.depth);
    }
    if (kernel.on_array() && slice.depth.end() == kernel.group_inputs()) {
      for (const Range& block : blocks) {
        packer.add_records(block);
      }
    }
  }
  return std::move(packer.image);
}

}  // namespace chiplane
