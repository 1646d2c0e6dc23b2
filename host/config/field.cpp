#include "config/field.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "config/number.hpp"

namespace chiplane::config {
namespace {

constexpr std::size_t kLongestName = 100;

std::string describe(const YamlNode& node) {
  switch (node.kind) {
    case YamlNode::Kind::Scalar: return quote(node.text);
    case YamlNode::Kind::List: return fmt::format("a list of {}", node.children.size());
    case YamlNode::Kind::Map: return "a map";
    case YamlNode::Kind::Null: break;
  }
  return "nothing";
}

}  // namespace

Field Field::called(std::string key) const {
  Field field = *this;
  field.key_ = std::move(key);
  return field;
}

Field Field::with(const Parameters& parameters) const {
  Field field = *this;
  field.parameters_ = &parameters;
  return field;
}

void Field::allow_keys(const Words& allowed) const {
  const auto choices = [&] { return allowed.empty() ? "no keys" : one_of(allowed); };
  if (!is_map() && !is_null()) {
    expected("a map with " + choices());
  }
  for (const YamlNode& member : node_->children) {
    if (std::ranges::find(allowed, member.key) == allowed.end()) {
      const std::string hint = member.key.find(':') == std::string::npos
                                   ? suggestion(member.key, allowed)
                                   : " (a space must follow the colon)";
      Field(member).called(key_).refuse(
          fmt::format("unknown key {}{}; expected {}", quote(member.key), hint, choices()));
    }
  }
}

Words Field::keys() const {
  if (!is_map() && !is_null()) {
    expected("a map");
  }
  Words keys;
  for (const YamlNode& member : node_->children) {
    keys.push_back(member.key);
  }
  return keys;
}

std::optional<Field> Field::find(std::string_view key) const {
  const auto member = std::ranges::find(node_->children, key, &YamlNode::key);
  if (!is_map() || member == node_->children.end()) {
    return std::nullopt;
  }
  return child(*member, key_of(key));
}

Field Field::at(std::string_view key) const {
  auto member = find(key);
  if (!member) {
    refuse(fmt::format("the key {} is missing", quote(key)));
  }
  return *std::move(member);
}

std::vector<Field> Field::items() const {
  if (!is_list()) {
    return {*this};
  }
  std::vector<Field> items;
  for (const YamlNode& item : node_->children) {
    items.push_back(child(item, fmt::format("{}[{}]", key_, items.size())));
  }
  return items;
}

const std::string& Field::name() const {
  if (text().empty() || text().size() > kLongestName || printable(text()) != text()) {
    expected(fmt::format("a name of printable characters, in 1 to {} bytes", kLongestName));
  }
  return text();
}

Count Field::integer(Count least, Count most) const {
  const auto value = parse_number(text());
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(least) ||
      *value > static_cast<double>(most)) {
    expected(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<Count>(*value);
}

bool Field::boolean() const {
  const auto is_any = [this](const Words& words) {
    return std::ranges::any_of(words, [this](std::string_view word) { return is(word); });
  };
  if (is_any({"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"})) {
    return true;
  }
  if (!is_any({"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"})) {
    expected("true or false");
  }
  return false;
}

std::size_t Field::choice(const Words& words) const {
  const auto word = std::ranges::find(words, text());
  if (!is_scalar() || word == words.end()) {
    refuse(fmt::format("found {}{}; expected {}", describe(*node_), suggestion(text(), words),
                       one_of(words)));
  }
  return word - words.begin();
}

void Field::expected(std::string_view what) const {
  refuse(fmt::format("found {}; expected {}", describe(*node_), what));
}

void Field::refuse(std::string_view problem) const {
  refuse_at(key_.empty() ? place() : fmt::format("{}: {}", place(), printable(key_)), problem);
}

std::string Field::key_of(std::string_view member) const {
  return fmt::format("{}{}{}", key_, key_.empty() ? "" : ".", member);
}

Field Field::child(const YamlNode& node, std::string key) const {
  Field field = called(std::move(key));
  field.node_ = &node;
  if (parameters_ == nullptr || !node.text.starts_with('$')) {
    return field;
  }
  const std::string_view name = std::string_view(node.text).substr(1);
  const auto parameter = parameters_->find(name);
  if (parameter == parameters_->end()) {
    Words names;
    for (const auto& known : *parameters_) {
      names.push_back(known.first);
    }
    field.refuse(fmt::format("unknown parameter {}{}; the block has {}", quote(name),
                             suggestion(name, names), names.empty() ? "none" : one_of(names)));
  }
  return parameter->second.called(field.key_);
}

}  // namespace chiplane::config
