#pragma once

#include <string>
#include <string_view>

namespace chiplane::onnx_import {

/// A serialised model in which a large tensor's data is cut to one byte, and other long text that
/// is never read is left out. Protobuf would copy all of that, allocate without limit and not say
/// where a file is damaged, so this also checks the framing and the limits of the file.
std::string skim(std::string_view model);

}  // namespace chiplane::onnx_import
