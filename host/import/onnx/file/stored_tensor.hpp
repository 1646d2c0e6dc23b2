#pragma once

#include <filesystem>
#include <optional>

#include <onnx/onnx_pb.h>

#include "import/onnx/flow/tensor.hpp"

namespace chiplane::onnx_import {

bool is_integer_type(int data_type);
bool is_external(const onnx::TensorProto& tensor);
/// Whether the model's own file holds any data for the tensor.
bool has_data(const onnx::TensorProto& tensor);

/// Refuses external data whose path is absolute or climbs out of a folder.
void check_location(const onnx::TensorProto& tensor);

/// The `count` numbers of a small tensor. Nothing if they are absent, of a type that shapes never
/// have, or in a file that, once links are followed, lies outside `folder`.
std::optional<Numbers> read_numbers(const onnx::TensorProto& tensor, Count count,
                                    const std::filesystem::path& folder);

}  // namespace chiplane::onnx_import
