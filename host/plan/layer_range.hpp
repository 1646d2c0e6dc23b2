#pragma once

#include <string_view>

#include "model/model.hpp"

namespace chiplane {

/// The layers from FIRST to LAST in "FIRST:LAST", of which either may be left out, or the one that
/// `text` names. Throws `InputError`, as being from `place`.
LayerRange parse_layer_range(std::string_view text, const Model& model, std::string_view place);

}  // namespace chiplane
