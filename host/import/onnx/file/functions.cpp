#include "import/onnx/file/functions.hpp"

#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

// Fields that ONNX added in IR versions 9 and 10, which the library may not know by name.
constexpr int kNodeOverload = 8;
constexpr int kFunctionDefaults = 11;
constexpr int kFunctionOverload = 13;

std::vector<std::string_view> newer_fields(const google::protobuf::UnknownFieldSet& fields,
                                           int number) {
  std::vector<std::string_view> found;
  for (int i = 0; i < fields.field_count(); ++i) {
    const auto& field = fields.field(i);
    if (field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED) {
      found.emplace_back(field.length_delimited());
    }
  }
  return found;
}

template <typename Message>
std::string_view overload_of(const Message& message, int number) {
  if constexpr (requires { message.overload(); }) {
    return message.overload();
  }
  const auto found = newer_fields(message.unknown_fields(), number);
  return found.empty() ? std::string_view() : found.back();
}

template <typename Message>
std::list<onnx::AttributeProto> defaults_of(const Message& function) {
  std::list<onnx::AttributeProto> defaults;
  if constexpr (requires { function.attribute_proto(); }) {
    defaults.assign(function.attribute_proto().begin(), function.attribute_proto().end());
  }
  for (const std::string_view bytes : newer_fields(function.unknown_fields(), kFunctionDefaults)) {
    if (!defaults.emplace_back().ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      refuse("the function {} has a damaged attribute", quote(function.name()));
    }
  }
  return defaults;
}

}  // namespace

Functions::Functions(const onnx::ModelProto& model) {
  for (const auto& function : model.functions()) {
    const Key key{function.domain(), function.name(), overload_of(function, kFunctionOverload)};
    if (!functions_.emplace(key, Function{&function, defaults_of(function)}).second) {
      refuse("the function {} is defined twice", quote(function.name()));
    }
  }
}

const Function* Functions::called_by(const onnx::NodeProto& node) const {
  const auto found =
      functions_.find({node.domain(), node.op_type(), overload_of(node, kNodeOverload)});
  return found == functions_.end() ? nullptr : &found->second;
}

bool is_standard_domain(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

std::int64_t standard_version(const Opsets& opsets, std::int64_t otherwise) {
  for (const auto& opset : opsets) {
    if (is_standard_domain(opset.domain())) {
      return opset.version();
    }
  }
  return otherwise;
}

}  // namespace chiplane::onnx_import
