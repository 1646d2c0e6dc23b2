#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "import/onnx/flow/dims.hpp"
#include "model/model.hpp"

namespace chiplane::onnx_import {

/// A constant's elements. A double holds every size and index exactly.
using Numbers = std::vector<double>;

/// One element of each operand of a pointwise function.
struct Elements {
  double a = 0;
  double b = 0;
  double c = 0;
};
using Formula = std::function<double(Elements)>;

/// The node that a tensor comes from.
struct Origin {
  std::string name;   // for its layers
  std::string label;  // "Conv 'stem'"
};

/// What became of a node that is no layer of its own.
struct Note {
  std::string_view verb;  // "folded", "fused" or "dropped"
  const Origin* origin;
};

/// The few ways of making a tensor to which all of ONNX's operators are reduced.
enum class Kind {
  Constant,
  Input,
  Same,  // its operand, but for its number format
  Reshape,
  Transpose,  // `axes`
  Conv,       // of [N, C, H, W]: `window`, `groups`, and the weights as second operand
  Deconv,
  MaxPool,  // of [N, C, H, W]: `window`
  AvgPool,
  Dense,      // [M, K] by constant [K, N]
  MatMul,     // [B, M, K] by [B, K, N]
  Pointwise,  // `function` and `formula` of up to three operands, which broadcast
  Rectifier,  // `activation` and `slope`
  Softmax,    // over `axes`
  Norm,       // `function` over `axes`; further operands are its constants
  Reduce,     // `function` over `axes`, which keep a size of 1
  Resize,     // `function`; "repeat" is nearest by whole factors
  Slice,      // along `axes[0]`, from `offsets[0]`
  Concat,     // along `axes[0]`
  Pad,        // `offsets` before each axis, with `fill`, if it pads with one number
  Move,       // any other `function` that only moves elements
  Lookup,     // rows of a constant, chosen by the second operand
  Host,       // `function`, in `host_time`
};

struct Tensor;
using Ref = const Tensor*;
using Refs = std::vector<Ref>;

/// A tensor whose shape is known, and how it is made from earlier ones.
struct Tensor {
  Kind kind = Kind::Constant;
  Dims dims;
  Refs operands;
  std::string function;
  Axes axes;
  Dims offsets;
  std::optional<double> fill;
  Window window;
  Count groups = 1;
  Formula formula;
  Activation activation = Activation::None;
  double slope = 0.1;
  Seconds host_time{0};
  std::vector<Note> absorbed;

  bool is_integer = false;
  mutable std::optional<Numbers> numbers;
  mutable std::function<std::optional<Numbers>()> load;  // `numbers`, when first wanted
  Ref source = nullptr;  // the constant of which this one is another arrangement

  std::size_t id = 0;
  const Origin* origin = nullptr;
  Refs readers;  // once for each time that a needed tensor reads it
  bool is_output = false;

  std::size_t rank() const { return dims.size(); }
  Count elements() const { return product(dims); }
  bool is_constant() const { return kind == Kind::Constant; }
  bool has_weights() const {
    return kind == Kind::Conv || kind == Kind::Deconv || kind == Kind::Dense;
  }
  bool is_needed() const { return is_output || !readers.empty(); }
  /// Whether exactly one tensor depends on it directly.
  bool is_private() const { return !is_output && readers.size() == 1; }
  Ref first_form() const { return source != nullptr ? source : this; }
  /// The operands that are not constants.
  Refs activations() const;
  /// The elements of all the others.
  Count constant_elements() const;

  /// Null unless it is a constant whose elements are known.
  const Numbers* known() const;
  /// The element of a known constant that has only one.
  std::optional<double> scalar() const;
  /// An element of a known constant. Its axes are the index's last, and broadcast.
  double at(const Dims& index) const;
};

}  // namespace chiplane::onnx_import
