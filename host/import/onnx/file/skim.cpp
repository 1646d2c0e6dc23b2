#include "import/onnx/file/skim.hpp"

#include <onnx/onnx_pb.h>

#include "import/onnx/limits.hpp"
#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

enum WireType { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

/// A length is written before it is known, so in as many bytes as any may need.
constexpr std::size_t kLengthBytes = 5;

void write_varint(std::uint64_t value, char* bytes, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i, value >>= 7) {
    bytes[i] = static_cast<char>((value & 0x7F) | (i + 1 < size ? 0x80 : 0));
  }
}

bool is_tensor_data(const FieldDescriptor& field) {
  return field.containing_type() == onnx::TensorProto::descriptor() &&
         field.name().ends_with("_data");
}

bool is_free_text(const FieldDescriptor& field) {
  return field.type() == FieldDescriptor::TYPE_BYTES || field.name() == "doc_string" ||
         field.name() == "value";
}

class Skimmer {
 public:
  explicit Skimmer(std::string_view file) : file_(file) {}

  std::string run() && {
    copy_message(file_, *onnx::ModelProto::descriptor(), 0);
    return std::move(kept_);
  }

 private:
  void copy_message(std::string_view rest, const Descriptor& type, int depth) {
    if (depth > kMaxMessageDepth) {
      refuse("at byte {}: its messages nest more than {} deep", offset(rest), kMaxMessageDepth);
    }
    messages_.spend();
    while (!rest.empty()) {
      copy_field(rest, type, depth);
    }
  }

  void copy_field(std::string_view& rest, const Descriptor& type, int depth) {
    fields_.spend();
    const std::string_view start = rest;
    const auto taken = [&] { return start.substr(0, start.size() - rest.size()); };
    const std::uint64_t tag = take_varint(rest);
    if (tag >> 3 == 0 || tag >> 32 != 0) {
      refuse_framing(start);
    }
    switch (tag & 7) {
      case Varint: take_varint(rest); break;
      case Fixed64: take(rest, 8); break;
      case Fixed32: take(rest, 4); break;
      case Delimited: {
        const std::string_view tag_bytes = taken();
        const std::string_view body = take(rest, take_varint(rest));
        copy_delimited(tag_bytes, body, type.FindFieldByNumber(static_cast<int>(tag >> 3)), depth);
        return;
      }
      default: refuse_framing(start);
    }
    keep(taken());
  }

  /// `field` is null if it is newer than the library's schema.
  void copy_delimited(std::string_view tag, std::string_view body, const FieldDescriptor* field,
                      int depth) {
    const Descriptor* message = field != nullptr ? field->message_type() : nullptr;
    if (message == nullptr && std::ssize(body) > kMaxFieldSize) {
      leave_out(body, field);
      return;
    }
    keep(tag);
    kept_.append(kLengthBytes, '\0');
    const std::size_t start = kept_.size();
    if (message != nullptr) {
      copy_message(body, *message, depth + 1);
    } else {
      keep(body);
    }
    write_varint(kept_.size() - start, &kept_[start - kLengthBytes], kLengthBytes);
  }

  void leave_out(std::string_view body, const FieldDescriptor* field) {
    if (field == nullptr) {
      return;
    }
    if (is_tensor_data(*field)) {
      keep(std::string{onnx::TensorProto::kRawDataFieldNumber << 3 | Delimited, 1, 0});
    } else if (!is_free_text(*field)) {
      refuse("at byte {}: a {} has {} bytes; at most {} are allowed", offset(body),
             field->full_name(), body.size(), kMaxFieldSize);
    }
  }

  void keep(std::string_view bytes) {
    size_.spend(std::ssize(bytes));
    kept_ += bytes;
  }

  std::uint64_t take_varint(std::string_view& rest) const {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(rest, 1).front());
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) {
        return value;
      }
    }
    refuse_framing(rest);
  }

  std::string_view take(std::string_view& rest, std::uint64_t size) const {
    if (size > rest.size()) {
      if (offset(rest) + rest.size() < file_.size()) {
        refuse_framing(rest);
      }
      refuse("the file is cut short, or not an ONNX model: a field at byte {} needs {} more bytes",
             offset(rest), size - rest.size());
    }
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }

  [[noreturn]] void refuse_framing(std::string_view rest) const {
    refuse("not an ONNX model, or a damaged one: byte {} is not valid protobuf", offset(rest));
  }

  std::size_t offset(std::string_view part) const { return part.data() - file_.data(); }

  std::string_view file_;
  std::string kept_;
  Allowance messages_{kMaxMessages, "protobuf messages"};
  Allowance fields_{kMaxFields, "protobuf fields"};
  Allowance size_{kMaxGraphSize, "bytes beside its large tensors"};
};

}  // namespace

std::string skim(std::string_view model) { return Skimmer(model).run(); }

}  // namespace chiplane::onnx_import
