#include "import/onnx/file/stored_tensor.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>

#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {
namespace {

namespace fs = std::filesystem;
using onnx::TensorProto;

static_assert(std::endian::native == std::endian::little, "as ONNX's raw data is");

double from_half(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 0    ? std::ldexp(fraction, -24)
                      : exponent == 31 ? HUGE_VAL
                                       : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

template <typename T>
double from_bits(std::uint64_t bits) {
  T value{};
  std::memcpy(&value, &bits, sizeof value);
  return static_cast<double>(value);
}

double from_bfloat(std::uint64_t bits) { return from_bits<float>(bits << 16); }

struct ElementType {
  int code;
  std::size_t size;
  bool is_integer;
  double (*decode)(std::uint64_t bits);
};

const ElementType* element_type(int code) {
  static constexpr auto kTypes = std::to_array<ElementType>({
      {TensorProto::FLOAT, 4, false, from_bits<float>},
      {TensorProto::DOUBLE, 8, false, from_bits<double>},
      {TensorProto::FLOAT16, 2, false, from_half},
      {TensorProto::BFLOAT16, 2, false, from_bfloat},
      {TensorProto::BOOL, 1, true, from_bits<std::uint8_t>},
      {TensorProto::UINT8, 1, true, from_bits<std::uint8_t>},
      {TensorProto::INT8, 1, true, from_bits<std::int8_t>},
      {TensorProto::UINT16, 2, true, from_bits<std::uint16_t>},
      {TensorProto::INT16, 2, true, from_bits<std::int16_t>},
      {TensorProto::UINT32, 4, true, from_bits<std::uint32_t>},
      {TensorProto::INT32, 4, true, from_bits<std::int32_t>},
      {TensorProto::UINT64, 8, true, from_bits<std::uint64_t>},
      {TensorProto::INT64, 8, true, from_bits<std::int64_t>},
  });
  const auto* type = std::ranges::find(kTypes, code, &ElementType::code);
  return type == kTypes.end() ? nullptr : type;
}

Numbers decode_raw(std::string_view bytes, const ElementType& type) {
  Numbers numbers;
  for (; bytes.size() >= type.size; bytes.remove_prefix(type.size)) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), type.size);
    numbers.push_back(type.decode(bits));
  }
  return numbers;
}

/// Only the list that suits the type is filled, and narrow types keep their bits in the int32 one.
Numbers decode_lists(const TensorProto& tensor, const ElementType& type) {
  Numbers numbers;
  const auto append = [&](const auto& list) {
    numbers.insert(numbers.end(), list.begin(), list.end());
  };
  append(tensor.float_data());
  append(tensor.double_data());
  append(tensor.int64_data());
  append(tensor.uint64_data());
  for (const std::int32_t bits : tensor.int32_data()) {
    numbers.push_back(type.decode(static_cast<std::uint32_t>(bits)));
  }
  return numbers;
}

std::string_view external_entry(const TensorProto& tensor, std::string_view key) {
  for (const auto& entry : tensor.external_data()) {
    if (entry.key() == key) {
      return entry.value();
    }
  }
  return {};
}

std::optional<fs::path> file_within(const fs::path& folder, std::string_view location) {
  std::error_code error;
  const fs::path root = fs::canonical(folder, error);
  const fs::path file = error ? fs::path() : fs::canonical(root / location, error);
  const bool is_within = !error && std::ranges::mismatch(root, file).in1 == root.end();
  return is_within && fs::is_regular_file(file, error) ? std::optional(file) : std::nullopt;
}

std::string read_external(const TensorProto& tensor, std::size_t size, const fs::path& folder) {
  const auto file = file_within(folder, external_entry(tensor, "location"));
  const std::string_view start = external_entry(tensor, "offset");
  std::streamoff offset = 0;
  if (!file ||
      (!start.empty() &&
       std::from_chars(start.data(), start.data() + start.size(), offset).ec != std::errc{})) {
    return {};
  }
  std::string bytes(size, '\0');
  std::ifstream stream(*file, std::ios::binary);
  return stream.seekg(offset).read(bytes.data(), std::ssize(bytes)) ? bytes : std::string();
}

}  // namespace

bool is_integer_type(int data_type) {
  const ElementType* type = element_type(data_type);
  return type != nullptr && type->is_integer;
}

bool is_external(const TensorProto& tensor) {
  return tensor.data_location() == TensorProto::EXTERNAL;
}

bool has_data(const TensorProto& tensor) {
  return !tensor.raw_data().empty() || !tensor.float_data().empty() ||
         !tensor.double_data().empty() || !tensor.int32_data().empty() ||
         !tensor.int64_data().empty() || !tensor.uint64_data().empty() ||
         !tensor.string_data().empty();
}

void check_location(const TensorProto& tensor) {
  const std::string_view location = external_entry(tensor, "location");
  const fs::path path = fs::path(location).lexically_normal();
  if (is_external(tensor) && (path.is_absolute() || (!path.empty() && *path.begin() == ".."))) {
    refuse("the tensor {} has its data at {}, which is outside the model's folder",
           quote(tensor.name()), quote(location));
  }
}

std::optional<Numbers> read_numbers(const TensorProto& tensor, Count count,
                                    const fs::path& folder) {
  const ElementType* type = element_type(tensor.data_type());
  if (type == nullptr) {
    return std::nullopt;
  }
  Numbers numbers = is_external(tensor)
                        ? decode_raw(read_external(tensor, count * type->size, folder), *type)
                    : tensor.raw_data().empty() ? decode_lists(tensor, *type)
                                                : decode_raw(tensor.raw_data(), *type);
  return std::ssize(numbers) == count ? std::optional(std::move(numbers)) : std::nullopt;
}

}  // namespace chiplane::onnx_import
