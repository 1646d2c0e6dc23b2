#pragma once

#include "config/field.hpp"
#include "model/model.hpp"

namespace chiplane {

/// The op of an entry of `layers`. Refuses any key that the op does not take.
Op read_op(const config::Field& entry);

/// The op and settings of an entry whose first input has this shape; not its name or inputs.
Layer read_layer(const config::Field& entry, const Shape& input);

}  // namespace chiplane
