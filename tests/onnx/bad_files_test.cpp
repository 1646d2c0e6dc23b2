#include <catch2/catch.hpp>

#include "import/workload.hpp"
#include "onnx/graph.hpp"
#include "support/refusal.hpp"
#include "support/temp_dir.hpp"

namespace chiplane::onnx_test {
namespace {

using Catch::Contains;

namespace fs = std::filesystem;

std::string file_refusal(const std::string& bytes) {
  return refusal_of([&] { load_workload(TempDir().write("m.onnx", bytes)); });
}

Graph one_conv() {
  Graph g;
  g.conv(g.input({1, 3, 8, 8}), 3, 4);
  return g;
}

/// A length-delimited protobuf field.
std::string field(int number, const std::string& body) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(number, body);
  std::string bytes;
  fields.SerializeToString(&bytes);
  return bytes;
}

TEST_CASE("a model is known by its content, whatever it is called") {
  CHECK(load_workload(TempDir().write("net.yaml", one_conv().bytes())).macs() == 768);
}

TEST_CASE("a file that is empty, cut short or something else is refused") {
  const std::string bytes = one_conv().bytes();
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    CHECK_THAT(file_refusal(bytes.substr(0, size)), Contains("m.onnx: ") && Contains("cut short"));
  }
  CHECK_THAT(file_refusal(""), Contains("empty"));
  CHECK_THAT(file_refusal("\x89PNG\r\n\x1a\n"), Contains("not an ONNX model"));
  CHECK_THAT(file_refusal("version https://git-lfs.github.com/spec/v1\n"),
             Contains("git lfs pull"));
}

TEST_CASE("a file past a limit is refused") {
  const TempDir dir;
  const std::string huge = dir.write("huge.onnx", one_conv().bytes());
  fs::resize_file(huge, 3 * kGiB);
  CHECK_THAT(refusal_of([&] { load_workload(huge); }), Contains("at most 2 GiB"));

  std::string empty_nodes;
  for (int n = 0; n < 1'000'001; ++n) {
    empty_nodes += {'\x0a', '\0'};
  }
  CHECK_THAT(file_refusal(field(7, empty_nodes)), Contains("more than 1000000 protobuf messages"));

  std::string nest;
  for (int depth = 0; depth < 1'000; ++depth) {
    nest = field(1, field(5, field(6, nest)));  // a node, its attribute, and its graph
  }
  CHECK_THAT(file_refusal(field(7, nest)), Contains("nest more than 64 deep"));

  Graph g = one_conv();
  g.last_node().set_doc_string(std::string(100'000, 'd'));
  CHECK(g.refusal() == "accepted");
  g.last_node().set_name(std::string(100'000, 'n'));
  CHECK_THAT(g.refusal(), Contains("NodeProto.name has 100000 bytes"));
}

TEST_CASE("functions that never end, or double at each level, are refused") {
  Graph g;
  g.node("F0", {g.input({1, 4})});
  const auto define = [&](int level, const std::string& callee) {
    Graph body;
    onnx::FunctionProto& function = *g.model.add_functions();
    function.set_name("F" + std::to_string(level));
    function.add_input("in");
    function.add_output(body.node(callee, {body.node(callee, {"in"})}));
    *function.mutable_node() = body.graph().node();
  };
  SECTION("recursion") {
    define(0, "F0");
    CHECK_THAT(g.refusal(), Contains("calls itself"));
  }
  SECTION("doubling") {
    for (int level = 0; level < 30; ++level) {
      define(level, level < 29 ? "F" + std::to_string(level + 1) : "Identity");
    }
    CHECK_THAT(g.refusal(), Contains("more than 50000 nodes"));
  }
}

TEST_CASE("a broken graph is refused, with its node and the cause") {
  constexpr Count kHuge = std::numeric_limits<Count>::max();
  Graph g;
  const std::string x = g.input({1, 3, 8, 8});
  const std::string w = g.weights({4, 3, 3, 3});
  const auto refusal = [&](const std::string& op, const Names& inputs,
                           const Attributes& attributes = {}) {
    Graph copy = g;
    copy.node(op, inputs, attributes);
    return copy.refusal();
  };
  CHECK_THAT(refusal("Add", {x, "add"}), Contains("cycle: Add 'add'"));
  CHECK_THAT(refusal("Add", {x, "ghost"}),
             Contains("Add 'add': nothing produces the tensor 'ghost'"));
  CHECK_THAT(refusal("Add", {x, w}), Contains("[1, 3, 8, 8] and [4, 3, 3, 3] do not broadcast"));
  CHECK_THAT(refusal("Conv", {x}), Contains("input 1 is missing"));
  CHECK_THAT(refusal("Conv", {x, w}, {whole("group", 0)}), Contains("in 0 groups"));
  CHECK_THAT(refusal("Conv", {x, w}, {list("strides", {0, 1})}), Contains("strides are [0, 1]"));
  CHECK_THAT(refusal("Conv", {x, w}, {whole("strides", 2)}),
             Contains("of type INT; expected INTS"));
  CHECK_THAT(refusal("Conv", {x, w}, {list("dilations", {9, 1})}), Contains("spans 19"));
  CHECK_THAT(refusal("Reshape", {x, g.integers({5, -1})}), Contains("to [5, -1]"));
  CHECK_THAT(refusal("Reshape", {x, x}), Contains("depends on data"));
  CHECK_THAT(refusal("Tile", {x, g.integers({1, kHuge, kHuge, 1})}), Contains("2^40"));
  CHECK_THAT(refusal("Pad", {x, g.integers(Sizes(8, kHuge))}), Contains("2^40"));
  CHECK_THAT(refusal("Gather", {x, g.index(-2)}), Contains("out of range"));
  CHECK_THAT(refusal("Transpose", {x}, {list("perm", {0, 1, 1, 2})}), Contains("twice"));
  CHECK_THAT(refusal("Concat", {g.index(1), x}, {whole("axis", 1)}),
             Contains("cannot join [] and"));
  CHECK_THAT(refusal("Shape", {x}), Contains("computes nothing"));
}

TEST_CASE("external data is read only from within the model's folder") {
  const TempDir dir;
  const Sizes shape = {0, 12, 2};
  const std::string data(reinterpret_cast<const char*>(shape.data()), 3 * sizeof(Count));
  const std::string outside = dir.write("outside.bin", data);
  dir.write("model/data/inside.bin", data);
  dir.write("model-2/beside.bin", data);
  fs::create_symlink(outside, dir.path() / "model/out.bin");
  fs::create_symlink("../model-2", dir.path() / "model/door");
  fs::create_symlink("data/inside.bin", dir.path() / "model/in.bin");

  const auto outcome = [&](const std::string& location, const std::string& offset = "8") {
    Graph g;
    const std::string rows = g.node("Reshape", {g.input({1, 24}), g.integers({0, 0})});
    g.last_tensor().clear_int64_data();
    g.last_tensor().set_data_location(onnx::TensorProto::EXTERNAL);
    for (const auto& [key, value] : {std::pair{"location", location}, {"offset", offset}}) {
      auto& entry = *g.last_tensor().add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    }
    g.node("MatMul", {rows, g.weights({2, 5})});
    return refusal_of([&] { load_workload(dir.write("model/m.onnx", g.bytes())); });
  };
  CHECK(outcome("data/inside.bin") == "accepted");
  CHECK(outcome("in.bin") == "accepted");
  for (const std::string& location : Names{outside, "../outside.bin", "data/../../outside.bin"}) {
    CHECK_THAT(outcome(location), Contains("which is outside the model's folder"));
  }
  for (const char* location :
       {"out.bin", "door/beside.bin", "door/../outside.bin", "data", "none.bin"}) {
    CHECK_THAT(outcome(location), Contains("are not known"));
  }
  for (const char* offset : {"9", "-8", "99999999999999999999"}) {
    CHECK_THAT(outcome("data/inside.bin", offset), Contains("are not known"));
  }
}

}  // namespace
}  // namespace chiplane::onnx_test
