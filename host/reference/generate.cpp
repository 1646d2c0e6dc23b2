#include "reference/generate.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "reference/reference.hpp"

namespace chiplane::reference {
namespace {

enum class Purpose : std::uint64_t { Input, Calibration, Layer };

/// The standard fixes what its engines give but not what its distributions do, so none is used.
class Random {
 public:
  Random(std::uint64_t seed, Purpose purpose, std::uint64_t index) {
    std::seed_seq words{seed, seed >> 32, static_cast<std::uint64_t>(purpose), index};
    engine_.seed(words);
  }

  double between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 11), -53);
  }
  std::uint8_t byte_between(int low, int high) {
    return static_cast<std::uint8_t>(low + engine_() % (high - low + 1));
  }
  ByteString bytes(Count count) {
    ByteString drawn(count);
    std::uint64_t bits = 0;
    for (Count index = 0; index < count; ++index) {
      bits = index % 8 == 0 ? engine_() : bits >> 8;
      drawn[index] = static_cast<std::uint8_t>(bits);
    }
    return drawn;
  }

 private:
  std::mt19937_64 engine_;
};

Rescale rescale_for(double factor) {
  int exponent = 0;
  const double fraction = std::frexp(std::min(factor, 255.0), &exponent);
  return {static_cast<std::int32_t>(std::ldexp(fraction, 24)), std::min(24 - exponent, 62)};
}

double root_mean_square(const Sums& sums, const std::vector<std::int32_t>& biases) {
  double total = 0;
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const double value = sums[index] + (biases.empty() ? 0.0 : biases[index % biases.size()]);
    total += value * value;
  }
  return std::max(1.0, std::sqrt(total / static_cast<double>(sums.size())));
}

/// Biases that centre each channel, as folded batch normalisation does, give or take a little.
std::vector<std::int32_t> centring_biases(const Sums& sums, Count channels, Random& random) {
  constexpr Count kPixelsForAMean = 8;
  const Count pixels = std::ssize(sums) / channels;
  std::vector<std::int32_t> biases(channels);
  if (pixels >= kPixelsForAMean) {
    std::vector<std::int64_t> totals(channels);
    for (Count index = 0; index < std::ssize(sums); ++index) {
      totals[index % channels] += sums[index];
    }
    std::transform(totals.begin(), totals.end(), biases.begin(),
                   [&](std::int64_t total) { return static_cast<std::int32_t>(-total / pixels); });
  }
  const double spread = root_mean_square(sums, biases);
  for (std::int32_t& bias : biases) {
    bias += static_cast<std::int32_t>(spread * random.between(-0.25, 0.5));
  }
  return biases;
}

class Generator {
 public:
  Generator(const Model& model, std::uint64_t seed)
      : model_(model), seed_(seed), parameters_(model.layers.size()), steps_(model.layers.size()) {
    for (const LayerId id : model.inputs()) {
      parameters_[id].zero = 128;
      steps_[id] = 1.0 / 32;
    }
  }

  Parameters generate(const std::vector<bool>& needed) && {
    const ByteString sample = Random(seed_, Purpose::Calibration, 0).bytes(model_.sample_bytes());
    propagate(model_, sample, [&](LayerId id, const Tensors& tensors) {
      if (!needed[id]) {
        return ByteString();
      }
      Random random(seed_, Purpose::Layer, id);
      const Sums sums = model_.weights(id) > 0 ? draw_weighted(id, tensors, random)
                                               : draw_unweighted(id, tensors, random);
      return requantise(sums, parameters_[id]);
    });
    return std::move(parameters_);
  }

 private:
  Sums draw_weighted(LayerId id, const Tensors& tensors, Random& random) {
    LayerParameters& layer = parameters_[id];
    const Count channels = model_.layers[id].shape.channels;
    layer.weights = random.bytes(model_.weights(id));
    layer.weight_zeros.resize(channels);
    std::generate(layer.weight_zeros.begin(), layer.weight_zeros.end(),
                  [&] { return random.byte_between(126, 129); });

    Sums sums = layer_sums(model_, parameters_, id, tensors);
    layer.biases = centring_biases(sums, channels, random);
    // Real values spread by about two, so that ReLU6 clips some and not most.
    const double spread = root_mean_square(sums, layer.biases);
    const double factor = choose_range(id, 2 / spread, spread, true, random);
    layer.rescales.resize(channels);
    std::generate(layer.rescales.begin(), layer.rescales.end(),
                  [&] { return rescale_for(factor * random.between(0.8, 1.2)); });
    return sums;
  }

  Sums draw_unweighted(LayerId id, const Tensors& tensors, Random& random) {
    const Layer& layer = model_.layers[id];
    // Gains bring the inputs to one unit, as finely as 32-bit sums allow.
    double unit = 0;
    for (const LayerId source : layer.inputs) {
      unit = std::max(unit,
                      layer.inputs.size() > 1 ? std::ldexp(steps_[source], -20) : steps_[source]);
    }
    for (const LayerId source : layer.inputs) {
      parameters_[id].gains.push_back(
          static_cast<std::int32_t>(std::lround(steps_[source] / unit)));
    }
    if (layer.op == Op::AvgPool) {
      unit /= real(layer.window.kernel.area());
    }

    Sums sums = layer_sums(model_, parameters_, id, tensors);
    const bool negatives = *std::min_element(sums.begin(), sums.end()) < 0;
    parameters_[id].rescales = {
        rescale_for(choose_range(id, unit, root_mean_square(sums, {}), negatives, random))};
    return sums;
  }

  /// Sets the zero point and the activation of a layer whose sums count in `unit`s and have a root
  /// mean square of `spread`. Returns the factor from a sum to a byte.
  double choose_range(LayerId id, double unit, double spread, bool negatives, Random& random) {
    const Activation activation = model_.layers[id].activation;
    const bool rectified = activation == Activation::Relu || activation == Activation::Relu6;
    LayerParameters& layer = parameters_[id];
    layer.zero =
        negatives && !rectified ? random.byte_between(112, 144) : random.byte_between(0, 16);

    constexpr double kSpreadsInRange = 4;
    const double factor = (255 - layer.zero) / (kSpreadsInRange * spread);
    steps_[id] = unit / factor;
    if (rectified) {
      layer.low = layer.zero;
    }
    if (activation == Activation::Relu6) {
      layer.high =
          static_cast<std::uint8_t>(std::min(255.0, layer.zero + std::round(6 / steps_[id])));
    }
    if (activation == Activation::Leaky) {
      layer.slope = static_cast<std::int32_t>(
          std::lround(model_.layers[id].leaky_slope * LayerParameters::kUnitSlope));
    }
    return factor;
  }

  const Model& model_;
  std::uint64_t seed_;
  Parameters parameters_;
  std::vector<double> steps_;  // the real value between neighbouring bytes of each tensor
};

}  // namespace

Parameters generate_parameters(const Model& model, std::uint64_t seed) {
  return generate_parameters(model, seed, std::vector(model.layers.size(), true));
}

Parameters generate_parameters(const Model& model, std::uint64_t seed,
                               const std::vector<bool>& needed) {
  return Generator(model, seed).generate(needed);
}

ByteString generate_input(const Model& model, std::uint64_t seed, Count inference) {
  return Random(seed, Purpose::Input, inference).bytes(model.batch * model.sample_bytes());
}

}  // namespace chiplane::reference
