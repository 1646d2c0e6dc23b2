#include "config/system_file.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "config/document.hpp"
#include "config/system_keys.hpp"

namespace chiplane {
namespace {

using config::Document;
using config::Field;
using config::YamlNode;

constexpr std::size_t kLongestChain = 32;
constexpr Count kMostWeightsLoaded = 4096;  // in a cycle

/// The roots of the files and overrides that make up a system. A later one wins.
using Sources = std::vector<YamlNode>;

bool same_file(const Document& a, const Document& b) {
  std::error_code ignored;
  return a.file && b.file && std::filesystem::equivalent(*a.file, *b.file, ignored);
}

Document open_base(const Document& child, const Field& extends) {
  if (extends.text().empty() || extends.text().find('\0') != std::string::npos) {
    extends.expected("a system preset or a file");
  }
  if (!child.file) {
    return config::open_preset("system", extends);
  }
  return config::open_document("system", extends.text(), child.file->parent_path(),
                               extends.place() + ": extends");
}

Sources read_files(const std::string& file_or_preset) {
  config::Words keys = config::with_document_keys(config::system_keys());
  keys.emplace_back("extends");

  std::vector<Document> chain;
  chain.push_back(config::open_document("system", file_or_preset));
  while (true) {
    const Field root(chain.back().root);
    root.allow_keys(keys);
    const auto extends = root.find("extends");
    if (!extends) {
      break;
    }
    Document base = open_base(chain.back(), *extends);
    if (std::ranges::any_of(chain, [&](const Document& seen) { return same_file(seen, base); })) {
      extends->refuse(config::quote(extends->text()) + " leads back to this file, in a cycle");
    }
    if (chain.size() == kLongestChain) {
      extends->refuse(fmt::format("more than {} files extend one another", kLongestChain));
    }
    chain.push_back(std::move(base));
  }

  Sources sources;
  for (Document& document : chain) {
    sources.insert(sources.begin(), std::move(document.root));
  }
  return sources;
}

/// The value in force of a key that some source is known to give.
Field last_given(const Sources& sources, const config::Words& path) {
  std::optional<Field> last;
  for (const YamlNode& source : sources) {
    std::optional<Field> field(source);
    for (const std::string_view key : path) {
      field = field ? field->find(key) : std::nullopt;
    }
    last = field ? field : last;
  }
  return last.value();
}

/// Rules that tie keys together hold only for the finished system. The defaults break none.
void check_together(const SystemSpec& system, const Sources& sources) {
  const ArraySpec& array = system.chip.array;
  const Count most_rows = std::min(array.rows, kMostWeightsLoaded / array.cols);
  if (array.load_rows > most_rows) {
    last_given(sources, {"chip", "array", "load_rows"})
        .expected(fmt::format(
            "1 to {} for a {} x {} array, which loads at most its rows and {} weights a cycle",
            most_rows, array.rows, array.cols, kMostWeightsLoaded));
  }
  if (!system.mapping.resident_weights && !system.chip.dram) {
    last_given(sources, {"mapping", "resident_weights"})
        .expected("true, since chip.dram is none and weights can stream only from DRAM");
  }
}

SystemSpec default_system() {
  const YamlNode host_link{.kind = YamlNode::Kind::Scalar, .text = "pcie4-x16"};
  return {.host_link = config::link_preset(Field(host_link))};
}

}  // namespace

SystemSpec load_system(const std::string& file_or_preset, const std::vector<Override>& overrides) {
  config::Words override_keys = config::system_keys();
  override_keys.emplace_back("workload");

  Sources sources = read_files(file_or_preset);
  for (const Override& setting : overrides) {
    if (!is_for_workload(setting)) {
      Field(sources.emplace_back(to_node(setting))).allow_keys(override_keys);
    }
  }
  SystemSpec system = default_system();
  for (const YamlNode& source : sources) {
    config::apply_system(Field(source), system);
  }
  check_together(system, sources);
  return system;
}

}  // namespace chiplane
