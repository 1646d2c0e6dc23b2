#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/message.hpp"
#include "config/yaml.hpp"
#include "spec/units.hpp"

namespace chiplane::config {

class Field;

/// The words of a format may be in any letter case, and the names that a user chose may not.
enum class Case { Ignored, Kept };

/// What each `$name` stands for.
using Parameters = std::map<std::string, Field, std::less<>>;

/// A view of a node that knows its dotted key. Each reader returns a checked value, or throws an
/// `InputError` with the place, the key, what was found and what is allowed.
class Field {
 public:
  explicit Field(const YamlNode& root) : node_(&root) {}
  explicit Field(YamlNode&&) = delete;

  /// The same value under another key in messages.
  Field called(std::string key) const;
  /// The same value, in which every `$name` is looked up in `parameters`. They must outlive it.
  Field with(const Parameters& parameters) const;

  const std::string& place() const { return node_->place; }
  bool is_null() const { return node_->kind == YamlNode::Kind::Null; }
  bool is_scalar() const { return node_->kind == YamlNode::Kind::Scalar; }
  bool is_list() const { return node_->kind == YamlNode::Kind::List; }
  bool is_map() const { return node_->kind == YamlNode::Kind::Map; }
  bool is(std::string_view word) const { return is_scalar() && same_word(node_->text, word); }

  /// Requires a map with no other keys than these, but for any that only holds anchors. A null is
  /// an empty map.
  void allow_keys(const Words& allowed, Case letters = Case::Ignored) const;
  Words keys() const;
  /// The member with exactly this key, or else with this key in another letter case.
  std::optional<Field> find(std::string_view key) const;
  /// A member that must be there.
  Field at(std::string_view key) const;

  /// The items of a list. Any other value is a list of itself.
  std::vector<Field> items() const;

  /// The text of a scalar, and otherwise nothing.
  const std::string& text() const { return node_->text; }
  /// Text that is safe to print and to use as a label.
  const std::string& name() const;
  Count integer(Count least, Count most) const;
  bool boolean() const;
  /// The index of the value among `words`.
  std::size_t choice(const Words& words, Case letters = Case::Ignored) const;

  /// Throws "place: key: found ...; expected `what`".
  [[noreturn]] void expected(std::string_view what) const;
  /// Throws "place: key: `problem`".
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  std::string key_of(std::string_view member) const;
  Field child(const YamlNode& node, std::string key) const;

  const YamlNode* node_;
  std::string key_;
  const Parameters* parameters_ = nullptr;
};

}  // namespace chiplane::config
