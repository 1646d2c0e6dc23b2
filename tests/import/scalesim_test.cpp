#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "import/workload.hpp"
#include "support/refusal.hpp"

namespace chiplane::scalesim {
namespace {

using Catch::Contains;

const std::string kHeader =
    "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, "
    "Strides,";

Model topology(const std::string& text, const std::vector<Override>& overrides = {}) {
  return read_workload({"t.csv", text, "t.csv"}, overrides);
}

std::string notes(const Model& model) { return fmt::to_string(fmt::join(model.assumptions, "\n")); }

TEST_CASE("SCALE-Sim has no padding, and rounds up") {
  const Model model = topology(kHeader + "\nc,224,224,7,7,3,64,2,\nd,56,9,1,3,8,4,2,");
  CHECK(model.layers[1].shape == Shape{110, 110, 64});
  CHECK(model.macs(1) == 113'836'800);
  CHECK(model.layers[3].shape == Shape{29, 4, 4});
  CHECK(model.inputs() == std::vector<LayerId>{0, 2});
  CHECK(model.outputs() == std::vector<LayerId>{1, 3});
}

TEST_CASE("a GEMM is M x K by K x N, and so is a filter as wide as its input") {
  for (const std::string& text :
       {std::string("Layer,M,N,K,\ng,3,5,7000,"), kHeader + "\ng,3,7000,1,7000,1,5,1"}) {
    const Model model = topology(text);
    CHECK(model.layers[1].shape == Shape{3, 1, 5});
    CHECK(model.weights() == 35'000);
    CHECK(model.macs() == 105'000);
  }
}

TEST_CASE("DP in a name means depthwise") {
  const Model model = topology("convDP1,114,114,3,3,32,1,1,\nDP2,5,5,3,3,4,2,1,");
  CHECK(model.layers[1].groups == 32);
  CHECK(model.macs(1) == 3'612'672);
  CHECK(model.weights(1) == 288);
  CHECK(model.layers[3].shape == Shape{3, 3, 8});
}

TEST_CASE("a ninth column is read by its header") {
  const auto with = [](const std::string& heading, const std::string& a, const std::string& b) {
    return topology(
        fmt::format("{}{},\na,4,9,1,1,2,5,1,{},\nb,1,1,1,1,1,1,1,{},", kHeader, heading, a, b));
  };
  CHECK(with("Batch Size", "3", "3").batch == 3);
  CHECK(with("Batch Size", "3", "3").macs() == 1083);
  CHECK(with("batch", "3", "7").macs() == 1087);
  CHECK(with("batch", "3", "7").weights() == 11);
  CHECK(with("Stride width", "4", "").layers[1].shape == Shape{4, 3, 5});
  for (const char* heading : {"Sparsity", ""}) {
    CHECK(with(heading, "2:4", "1:1").macs() == 361);
    CHECK_THAT(notes(with(heading, "2:4", "1:1")), Contains("run dense: 2:4."));
  }
  CHECK_THAT(notes(with("Padding", "1", "0")), Contains("not used: 'Padding'"));
  CHECK_THROWS_WITH(with("", "3", "3"),
                    Contains("t.csv:2: found '3' in column 9, which has no heading"));
  CHECK(topology("Layer,M,N,K,Batch\na,2,3,4,5", {{"workload.batch", "2"}}).macs() == 48);
}

TEST_CASE("rows may share a name, or have none") {
  const Model model = topology("a,1,1,1\na,1,1,1\na.2,1,1,1\n,1,1,1\na.input,1,1,1");
  std::vector<std::string> names;
  for (const LayerId id : model.outputs()) {
    names.push_back(model.layers[id].name);
  }
  CHECK(names == std::vector<std::string>{"a", "a.2_", "a.2", "layer.1", "a.input"});
}

TEST_CASE("a topology is read however it was saved") {
  for (const char* text :
       {"a,1200,3,5\nb,7,11,13", "\xEF\xBB\xBFLayer,M,N,K,\r\na,1200,3,5,\r\nb,7,11,13,\r\n",
        "Layer;M;N;K\ra;1 200;3,0;5\rb;7;11;13",
        "layer name\tm\tn\tk\na\t1,200\t3\t5\nb\t7\t11\t13.0\n",
        "sep=|\nLayer|M|N|K\na|1200|3|5\nb|7|11|13",
        "\"Layer\",\"M\",\"N\",\"K\"\n\"a\",\"1,200\",\"3\",\"5\"\n \"b\" , 7 ,\t11\u00a0,\t13",
        "My net, 2024\n\n,,,\n# Layer,K,N,M\nLayer,M,N,K\nFirst half,\na,1200,3,5\nb,7,11,13\nEnd",
        "Layer,M,N,K\na,1200,3,5 # x\n#c,1,1,1\n// d,1,1,1\nLayer,M,N,K\nb,7,11,13,#y",
        "#,K,Notes,Layer,N,M\n1,5,\"two\nlines, \"\"quoted\"\"\",a,3,1200\n2,13,,b,11,7",
        "name,rows,columns,depth\na,1200,3,5\nb,7,11,13",
        "Layer,M,N,K\na,1200,3,5\nb,7,11,13\nTOTAL,1207,14,18",
        "# Layer,M,K,N\na,1200,5,3\nb,7,13,11", "// K; M; N\na;5;1200;3\nb;13;7;11",
        "# Layer,M,K,N\na,1200,5,3\n#Layer,K,N,M\nb,13,11,7",
        "Layer,M,N,K\n# Layer,K,N,M\na,1200,3,5\nb,7,11,13",
        "# sizes are M, N, K\n# 5\" wide, or so, I think\na,1200,3,5\nPart two, # small\nb,7,11,13",
        "name,rows,columns,depth\na,1200,3,5\nname,rows,columns,depth\nb,7,11,13",
        "Layer,M,M,K\na,1200,3,5\nb,7,11,13"}) {
    INFO(text);
    const Model model = topology(text);
    CHECK(model.macs() == 19'001);
    CHECK(model.weights() == 158);
    CHECK(model.layers.back().name == "b");
  }
}

TEST_CASE("a skipped row that could be a layer is listed") {
  const auto [text, note] = GENERATE(table<std::string, std::string>({
      {"Layer,M,N,K\n#1,8,16,32\n// 2,8,16,32\na,2,3,5", "'#1' on line 2, '// 2' on line 3."},
      {"Layer,M,N,K\nb 1;2\nc,,,\na,2,3,5", "skipped: 'b 1;2' on line 2, 'c' on line 3."},
      {"b,tbd,tbd,tbd\na,2,3,5", "skipped: 'b' on line 1."},
      {"b,8,16\nLayer,M,N,K\na,2,3,5", "skipped: 'b' on line 1."},
      {"Layer,M,N,K\na,2,3,5\nb,M,N,K", "not layers: 'b' on line 3."},
      {"Layer,M,N,K\n\"b,1,2,3\na\",2,3,5", "looks like rows: 'b,1,2,3 a'."},
  }));
  CHECK(topology(text).macs() == 30);
  CHECK_THAT(notes(topology(text)), Contains(note));
}

TEST_CASE("blank rows, remarks and repeated headers are not listed") {
  CHECK(notes(topology("sep=,\n# my net\nLayer,M,N,K\n\n,,,\nLayer,M,N,K\na,2,3,5")) ==
        notes(topology("Layer,M,N,K\na,2,3,5")));
}

TEST_CASE("a topology that may be cut short is read, with a note") {
  const std::string text = "Layer,M,N,K,\na,1,1,64,\nb,1,1,64,\nc,1,1,6";
  CHECK(topology(text).macs() == 134);
  CHECK_THAT(notes(topology(text)), Contains("may be cut short"));
  CHECK_THAT(notes(topology(text + "\n")), !Contains("cut short"));
}

TEST_CASE("a bad topology is refused with its line and cause") {
  std::string too_long;
  for (int row = 0; row <= 5000; ++row) {
    too_long += "a,1,1,1\n";
  }
  const std::vector<Refusal> cases = {
      {"", "t.csv: found no layers"},
      {kHeader, "found no layers"},
      {kHeader + "\nx, 1, B, 1, 1, H, H, 1,", "t.csv:2: IFMAP Width: found 'B'"},
      {kHeader + "\na,8,8,3,3,1,1,1\nb,8,8,3", "t.csv:3: Filter Width: found nothing"},
      {kHeader + "\na,2,8,3,3,1,1,1", "larger than the input"},
      {kHeader + "\na,8,8,3,3,1,1,0", "Strides: found '0'"},
      {"Layer,M,N,K\nx,B,H,D", "t.csv:2: M: found 'B'"},
      {"Layer,M,N,K\na,1,024,3,5", "column 5, which has no heading"},
      {"Layer;M;N;K\na;12.000;3;5", "may be 12 or 12000"},
      {"Layer,M,N,K\na,2.5,3,5", "expected a whole number"},
      {"Layer,M,N,K,Sparsity\na,2,3,5,0.5", "expected N:M"},
      {"Layer,K,M\na,2,3,5", "t.csv:1: the header has no column 'N'"},
      {"Layer,M,N,K,K\na,2,3,5,7", "the column 'K' twice"},
      {"Layer,M,N,K\n\"a,2,3,5\n", "t.csv:2: a quote is opened here"},
      {"Layer,M,N,K,Batch\na,2,3,5,#REF!", "Batch Size: found '#REF!'"},
      {"Layer,M,N,K,\na,1,1,64,\nb,1,1,64,\nc,1,1", "t.csv:4: K: found nothing"},
      {"Layer,M,N,K\na,1,2,3\nb,tbd,tbd,", "t.csv:3: M: found 'tbd'"},
      {"Layer,M,N,K\na,1,2,3\nc,=A1,=A2", "t.csv:3: M: found '=A1'"},
      {"Layer,M,N,K\na,1,2,3\nd,#REF!,,", "t.csv:3: M: found '#REF!'"},
      {"Layer,M,N,K\na,1,2,3\nd,,,?", "t.csv:3: M: found nothing"},
      {"Layer,M,N,K\na,1,2,3\nfc,M,N,64", "t.csv:3: M: found 'M'"},
      {kHeader + "\nc,8,8,1,1,4,4,1\nd,N/A,N/A", "t.csv:3: IFMAP Height: found 'N/A'"},
      {"Layer,M,N,K\n#1,8,16,32", "no # before them"},
      {"128,64,32", "K: found nothing, since the first cell, '128', is taken as the name"},
      {std::string(200'000, ',') + "a", "a table has at most 200000 cells"},
      {"# " + std::string(200'000, ',') + "a", "a table has at most 200000 cells"},
      {"Layer,M,N,K\na,1,2,3\nb;1;2;3", "t.csv:3: found 'b;1;2;3' in one cell; expected ','"},
      {"Made,2024,5,17\nLayer,M,N,K\na,1,2,3", "t.csv:1: found numbers above the header"},
      {too_long, "t.csv:5001: a topology has at most 5000 layers"}};
  for (const Refusal& bad : cases) {
    CHECK_THAT(refusal_of([&] { topology(bad.input); }), Contains(bad.message));
  }
  CHECK_THROWS_WITH(topology("a,1,1,1", {{"workload.input_size", "8x8"}}),
                    Contains("its own input"));
}

}  // namespace
}  // namespace chiplane::scalesim
