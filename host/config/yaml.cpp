#include "config/yaml.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "config/message.hpp"
#include "config/yaml_text.hpp"

namespace chiplane::config {
namespace {

constexpr std::size_t kMostItems = 20'000;  // of one list or map
constexpr std::size_t kMostText = 16 << 20;
constexpr std::size_t kLongestRootKey = 100;
constexpr std::string_view kMergeKey = "<<";

/// Builds nodes from yaml-cpp's events. Its own tree would hide duplicate keys, merges and cycles.
class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(Locator locate) : locate_(std::move(locate)) {}

  YamlNode take_root() {
    for (YamlNode& member : root_.children) {
      member.is_aliased = aliased_root_keys_.contains(member.key);
    }
    return std::exchange(root_, {});
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(make(YamlNode::Kind::Null, mark), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    add(make(YamlNode::Kind::Scalar, mark, tag, value), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) {
      refuse_at(locate_(mark.line), "this alias is inside the value that it stands for");
    }
    charge(target->second.node, locate_(mark.line), open_.size());
    aliased_root_keys_.insert(target->second.root_key);
    YamlNode copy = target->second.node;
    copy.place = locate_(mark.line);
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({make(YamlNode::Kind::List, mark, tag), anchor});
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({make(YamlNode::Kind::Map, mark, tag), anchor});
  }
  void OnMapEnd() override { close(); }

 private:
  /// A list or a map that has not ended yet.
  struct Collection {
    YamlNode node;
    YAML::anchor_t anchor;
    std::optional<YamlNode> key;  // awaits its value
    std::map<std::string, std::string> key_places;
    YamlNode merged;  // the value of `<<`
  };

  struct Anchored {
    YamlNode node;
    std::string root_key;  // of the member of the root that holds it
  };

  YamlNode make(YamlNode::Kind kind, const YAML::Mark& mark, const std::string& tag = {},
                const std::string& text = {}) {
    YamlNode node{.kind = kind, .place = locate_(mark.line), .text = text};
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      refuse_at(node.place, fmt::format("found the tag {}; tags are not supported", quote(tag)));
    }
    charge(node, node.place, open_.size());
    return node;
  }

  /// Counts a value against the limits before it is stored, so that aliases cannot fill memory.
  void charge(const YamlNode& node, const std::string& place, std::size_t depth) {
    check_nesting(depth, place);
    text_ += node.key.size() + node.text.size();
    if (++values_ > kMostYamlValues || text_ > kMostText) {
      refuse_at(place, fmt::format("too large; with aliases expanded, the limits are {} keys and "
                                   "values, and {} MiB of text",
                                   kMostYamlValues, kMostText >> 20));
    }
    for (const YamlNode& child : node.children) {
      charge(child, place, depth + 1);
    }
  }

  void add(YamlNode node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      charge(node, node.place, open_.size());
      anchors_[anchor] = {node, !open_.empty() && open_.front().key
                                    ? open_.front().key->text.substr(0, kLongestRootKey)
                                    : ""};
    }
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (open_.back().node.children.size() == kMostItems) {
      refuse_at(node.place,
                fmt::format("too large; a list or a map has at most {} items", kMostItems));
    } else if (open_.back().node.kind == YamlNode::Kind::List) {
      open_.back().node.children.push_back(std::move(node));
    } else if (open_.back().key) {
      add_value(open_.back(), std::move(node));
    } else {
      add_key(open_.back(), std::move(node));
    }
  }

  static void add_key(Collection& map, YamlNode key) {
    if (key.kind != YamlNode::Kind::Scalar) {
      refuse_at(key.place, "expected a word as the key");
    }
    const auto [first, is_new] = map.key_places.emplace(key.text, key.place);
    if (!is_new) {
      refuse_at(key.place, fmt::format("the key {} is given twice; the first is at {}",
                                       quote(key.text), first->second));
    }
    map.key = std::move(key);
  }

  static void add_value(Collection& map, YamlNode value) {
    value.key = std::move(map.key->text);
    value.place = std::move(map.key->place);
    map.key.reset();
    if (value.key == kMergeKey) {
      map.merged = std::move(value);
    } else {
      map.node.children.push_back(std::move(value));
    }
  }

  /// A map's own keys win over merged ones, and an earlier source over a later.
  static void merge(Collection& map, YamlNode& source) {
    if (source.kind != YamlNode::Kind::Map) {
      refuse_at(source.place, "'<<' merges a map or a list of maps");
    }
    for (YamlNode& member : source.children) {
      if (map.key_places.emplace(member.key, member.place).second) {
        map.node.children.push_back(std::move(member));
      }
    }
  }

  void close() {
    Collection done = std::move(open_.back());
    open_.pop_back();
    if (done.merged.kind == YamlNode::Kind::List) {
      for (YamlNode& source : done.merged.children) {
        merge(done, source);
      }
    } else if (done.merged.key == kMergeKey) {
      merge(done, done.merged);
    }
    add(std::move(done.node), done.anchor);
  }

  Locator locate_;
  YamlNode root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;  // of finished values only
  std::set<std::string> aliased_root_keys_;
  std::size_t values_ = 0;
  std::size_t text_ = 0;
};

/// yaml-cpp's words alone seldom show the fault, so the line that it stopped at goes with them.
std::string explain(const YAML::Exception& error, const std::string& text) {
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
    return "a quote is opened here or above, and never closed";
  }
  std::istringstream lines(text);
  std::string line;
  for (int number = 0; number <= error.mark.line; ++number) {
    std::getline(lines, line);
  }
  return fmt::format("{}, at {}", printable(error.msg), quote(line));
}

YamlNode parse(std::string_view whole_text, const Locator& locate) {
  const std::string text = prepare_yaml(whole_text, locate);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    TreeBuilder builder(locate);
    parser.HandleNextDocument(builder);
    YamlNode root = builder.take_root();
    // A closing `---` is harmless. There is no loop, since a stray comma yields documents for ever.
    if (parser.HandleNextDocument(builder)) {
      const YamlNode second = builder.take_root();
      if (second.kind != YamlNode::Kind::Null || parser.HandleNextDocument(builder)) {
        refuse_at(second.place,
                  "found a second document or stray text; expected one YAML document");
      }
    }
    return root;
  } catch (const YAML::Exception& error) {
    refuse_at(locate(std::max(error.mark.line, 0)), "not valid YAML: " + explain(error, text));
  }
}

}  // namespace

YamlNode parse_yaml(std::string_view text, std::string_view source) {
  return parse(
      text, [name = printable(source)](int line) { return fmt::format("{}:{}", name, line + 1); });
}

YamlNode parse_yaml_at(std::string_view text, std::string_view place) {
  return parse(text, [place](int /*line*/) { return printable(place); });
}

}  // namespace chiplane::config
