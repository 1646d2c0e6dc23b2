#include "config/yaml.hpp"

#include <locale>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "config/field.hpp"
#include "config/quantity.hpp"
#include "config/text_file.hpp"
#include "support/refusal.hpp"
#include "support/temp_dir.hpp"

namespace chiplane::config {
namespace {

using Catch::Contains;
using namespace std::string_literals;

std::string widened(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

std::string text_of(const std::filesystem::path& file) {
  return decode_text(read_start(file), "f");
}

/// Nine levels of ten aliases each: a thousand million values.
std::string alias_bomb() {
  std::string text = "a0: &a0 x\n";
  for (int level = 1; level < 10; ++level) {
    text += fmt::format("a{0}: &a{0} [{1},{1},{1},{1},{1},{1},{1},{1},{1},{1}]\n", level,
                        fmt::format("*a{} ", level - 1));
  }
  return text;
}

TEST_CASE("every node knows its line") {
  const YamlNode root = parse_yaml("# title\na: 1\nb:\n  - x\n  - {c: 2}\n", "f.yaml");
  CHECK(Field(root).at("a").place() == "f.yaml:2");
  CHECK(Field(root).at("b").place() == "f.yaml:3");
  CHECK(Field(root).at("b").items()[1].at("c").place() == "f.yaml:5");
}

TEST_CASE("a merge yields to the map's own keys and to earlier sources") {
  const YamlNode root = parse_yaml(
      "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\nd: {<<: *b}", "f");
  const Field merged = Field(root).at("c");
  CHECK(merged.at("x").text() == "3");
  CHECK(merged.at("y").text() == "1");
  CHECK(merged.at("z").text() == "2");
  CHECK(Field(root).at("d").keys() == Words{"y", "z"});
}

TEST_CASE("YAML that would be misread or never end is refused") {
  const std::vector<Refusal> cases = {
      {"a: 1\nb: 2\na: 3", "f:3: the key 'a' is given twice; the first is at f:1"},
      {"a: {b: 1, 'b': 2}", "f:1: the key 'b' is given twice"},
      {"a: &a [*a]", "f:1: this alias is inside"},
      {"a: &a {<<: *a}", "f:1: this alias is inside"},
      {"a: {<<: 3}", "merges a map"},
      {alias_bomb(), "too large"},
      {"a: &a " + std::string(1 << 20, 'x') + "\nb: [*a,*a,*a,*a,*a,*a,*a,*a]\n" +
           "c: [*a,*a,*a,*a,*a,*a,*a,*a]",
       "too large"},
      {std::string(5000, '[') + std::string(5000, ']'), "nested more than 32"},
      {"a: 1\n---\na: 2", "f:3: found a second document"},
      {",", "stray text"},
      {"a: \"open\nb: 2\n", "never closed"},
      {"a:\n\tb: 1\n  c: 2", "f:2: this line is indented with a tab, and f:3 with spaces"},
      {std::string(2 << 20, '['), "f:1: nested more than 32"},
      {fmt::format("a:\n{} b", fmt::join(std::vector(300'000, '-'), " ")),
       "f:2: nested more than 32"},
      {fmt::format("[{}]", fmt::join(std::vector(20'001, 1), ",")), "at most 20000 items"},
      {'[' + std::string(1 << 20, ','), "too large"},
      {"a: !include other.yaml", "tags are not supported"},
      {"[a]: 1", "expected a word as the key"},
      {"```yaml\na: 1", "f:1: not valid YAML: unknown token, at '```yaml'"}};
  for (const Refusal& bad : cases) {
    CHECK_THAT(refusal_of([&] { parse_yaml(bad.input, "f"); }), Contains(bad.message));
  }
}

TEST_CASE("document marks and JSON with tabs are read") {
  for (const char* text : {"---\na: 1\n...\n", "a: 1\n---\n", "{\n\t\"a\": 1\n}\n"}) {
    const YamlNode root = parse_yaml(text, "f");
    CHECK(Field(root).at("a").integer(0, 9) == 1);
  }
}

TEST_CASE("tabs may indent a whole file") {
  const YamlNode root = parse_yaml("a:\n\t- b: 1\n\t  c: 2\n\t\n\t- b: 3\n\t\tc: 4\n", "f");
  CHECK(Field(root).at("a").items().at(0).at("c").text() == "2");
  CHECK(Field(root).at("a").items().at(1).at("c").place() == "f:6");
}

TEST_CASE("a spare key of the root may hold anchors that are used") {
  const auto outcome = [](std::string_view text) {
    const YamlNode root = parse_yaml(text, "f");
    return refusal_of([&] { Field(root).allow_keys({"link", "host"}); });
  };
  CHECK(outcome("common: &c {x: 1}\nlink: {<<: *c}") == "accepted");
  CHECK(outcome("x-parts: [&a 1, &b 2]\nlink: *b") == "accepted");
  CHECK_THAT(outcome("common: &c {x: 1}\nlink: 2"), Contains("unknown key 'common'"));
  CHECK_THAT(outcome("lnik: &c {x: 1}\nhost: *c"), Contains("did you mean 'link'"));
}

TEST_CASE("a comment may be in any code page") {
  const YamlNode root = parse_yaml(decode_text("a: 1 # caf\xE9 \xB2\xE2\nb: 2", "f"), "f");
  CHECK(Field(root).keys() == Words{"a", "b"});
  CHECK(Field(root).at("a").text() == "1");
}

TEST_CASE("numbers are decimal in any locale") {
  struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const YamlNode root =
      parse_yaml("{octal: 010, size: 1.500 KiB, comma: '1,5 KiB', hex: 0x10}", "f");
  const Field map(root);
  const std::locale before = std::locale::global({std::locale(), new Continental});
  CHECK(map.at("octal").integer(0, 99) == 10);
  CHECK(read_size(map.at("size"), 0, kGiB) == 1536);
  CHECK_THROWS_AS(read_size(map.at("comma"), 0, kGiB), InputError);
  CHECK_THROWS_AS(map.at("hex").integer(0, 99), InputError);
  std::locale::global(before);
}

TEST_CASE("files are read however they were saved") {
  const TempDir dir;
  const std::u16string wide = u"a: \u00e9\U0001F600\r\nb: 1\r\n";
  const std::string text = "a: \u00e9\U0001F600\nb: 1\n";
  for (const std::string& bytes :
       {text, "\xEF\xBB\xBF" + text, "a: \u00e9\U0001F600\r\nb:\u00a01\r"s,
        widened(u"\uFEFF" + wide, false), widened(u"\uFEFF" + wide, true), widened(wide, false),
        widened(wide, true)}) {
    CHECK(text_of(dir.write("f", bytes)) == text);
  }
  CHECK(text_of(dir.write("f", "\xFF\xFE\0\0a\0\0\0"s)) == "a");
}

TEST_CASE("what is not a small text file is refused") {
  const TempDir dir;
  const std::vector<Refusal> cases = {
      {"\x7F"
       "ELF\2\1\0\0"s,
       "found a binary file"},
      {"# a\nb: caf\xE9\n", "f:2: found the byte \\xe9, which is not valid UTF-8"},
      {"PK\3\4", "found a zip archive"},
      {"a: \xC0\xAF", "not valid UTF-8"},
      {"a: \xED\xA0\x80", "not valid UTF-8"},
      {widened(u"\uFEFFa: 1", false) + 'x', "not valid UTF-8"},
      {"a: \x1B[2J", "f:1: found the control character \\x1b"},
      {std::string(2 * kMiB + 1, '#'), "at most 2 MiB"}};
  for (const Refusal& bad : cases) {
    CHECK_THAT(refusal_of([&] { text_of(dir.write("f", bad.input)); }), Contains(bad.message));
  }
  CHECK_THAT(refusal_of([&] { text_of(dir.path()); }), Contains("found a directory"));
}

TEST_CASE("a user's text reaches a message escaped and short") {
  CHECK(quote("\x1B[0m\n\xFF\u009b\u00e9") == "'\\x1b[0m\\x0a\\xff\\u009b\u00e9'");
  CHECK(quote(std::string(1000, 'x')) == "'" + std::string(120, 'x') + "...'");
  const YamlNode root = parse_yaml(R"("\e[2J": 1)", "f\a");
  CHECK(refusal_of([&] { Field(root).allow_keys({"a"}); }) ==
        "f\\x07:1: unknown key '\\x1b[2J'; expected a");
}

TEST_CASE("only a near miss gets a suggestion") {
  const Words keys = {"width", "header", "latency"};
  for (const char* word : {"widht", "WIDTH", "with", "widths"}) {
    CHECK(suggestion(word, keys) == " (did you mean 'width'?)");
  }
  CHECK(suggestion("colour", keys).empty());
}

TEST_CASE("a number is never a misspelling of another") {
  const Words layers = {"2", "81", "82a", "2.mish", "81.mish"};
  CHECK(suggestion("82", layers).empty());
  CHECK(suggestion("82.mish", layers).empty());
  CHECK(suggestion("81.msh", layers) == " (did you mean '81.mish'?)");
}

}  // namespace
}  // namespace chiplane::config
