#include "import/onnx/scope.hpp"

#include "import/onnx/refuse.hpp"

namespace chiplane::onnx_import {

void Scope::define(std::string_view name, Ref tensor) {
  if (!name.empty() && !tensors.emplace(name, tensor).second) {
    refuse("the tensor {} is defined twice", quote(name));
  }
}

Ref Scope::find(std::string_view name) const {
  if (name.empty()) {
    return nullptr;
  }
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->tensors.find(name); found != scope->tensors.end()) {
      return found->second;
    }
    if (const auto found = scope->withheld.find(name); found != scope->withheld.end()) {
      refuse("no layer computes {}, a further output of {}; to run that on the host, give {}",
             quote(name), node_label(*found->second),
             setting_hint("host_ops." + found->second->op_type(), "TIME"));
    }
  }
  refuse("nothing produces the tensor {}", quote(name));
}

std::string Scope::layer_name(std::string_view name) const {
  constexpr std::size_t kLongestLayerName = 90;  // leaves room for a suffix
  std::string text =
      prefix + printable(name.substr(name.size() - std::min(name.size(), 2 * kLongestLayerName)));
  std::size_t start = text.size() - std::min(text.size(), kLongestLayerName);
  while (start < text.size() && (text[start] & 0xC0) == 0x80) {
    ++start;
  }
  return text.substr(start);
}

Scope Scope::nested() const {
  if (depth == kMaxCallDepth) {
    refuse("functions and branches nest more than {} deep, or a function calls itself",
           kMaxCallDepth);
  }
  return {.outer = this, .caller = caller, .prefix = prefix, .opset = opset, .depth = depth + 1};
}

}  // namespace chiplane::onnx_import
