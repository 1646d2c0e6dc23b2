#include <catch2/catch.hpp>

#include "onnx/graph.hpp"

namespace chiplane::onnx_test {
namespace {

using Catch::Contains;

TEST_CASE("a depthwise convolution counts one channel for each filter") {
  Graph g;
  g.node("Conv", {g.input({1, 32, 112, 112}), g.weights({32, 1, 3, 3})},
         {whole("group", 32), list("pads", {1, 1, 1, 1})});
  CHECK(g.load().macs() == 3'612'672);
  CHECK(g.load().weights() == 288);
}

TEST_CASE("height and width are not swapped") {
  Graph g;
  g.node("Conv", {g.input({1, 3, 8, 32}), g.weights({16, 3, 3, 1})}, {list("strides", {1, 2})});
  const Model model = g.load();
  CHECK(model.layers.front().shape == Shape{8, 32, 3});
  CHECK(model.layers.back().shape == Shape{6, 16, 16});
  CHECK(model.macs() == 13'824);
}

TEST_CASE("a product of two activations has no weights") {
  Graph g;
  g.node("MatMul", {g.input({1, 12, 256, 64}), g.input({1, 12, 64, 256}, "y")});
  const Model model = g.load();
  CHECK(outline(model) == "matmul");
  CHECK(model.macs() == 50'331'648);
  CHECK(model.weights() == 0);
}

TEST_CASE("PyTorch's arguments without names are not weights") {
  Graph g;
  const std::string x = g.input({1, 5, 8}, "onnx::MatMul_0");
  const std::string scores = g.node("MatMul", {x, g.input({1, 8, 6}, "onnx::MatMul_1")});
  g.node("MatMul", {scores, g.input({6, 2}, "onnx::MatMul_57")});
  CHECK(outline(g.load()) == "matmul dense");
  CHECK(g.load().weights() == 12);
}

TEST_CASE("in a file with weights, an input of a Gemm is weights only by its name") {
  const auto weights_with = [](const std::string& name) {
    Graph g;
    const std::string x = g.node("Gemm", {g.input({4, 8}), g.weights({8, 3})});
    g.node("Gemm", {x, g.input({3, 10}, name)});
    return g.load().weights();
  };
  CHECK(weights_with("gallery") == 24);
  CHECK(weights_with("fc.weight") == 54);
}

TEST_CASE("a transposed convolution's padding is checked") {
  const auto spread = [](const Attributes& attributes) {
    Graph g;
    g.node("ConvTranspose", {g.input({1, 2, 2, 2}), g.weights({2, 2, 3, 3})}, attributes);
    return g;
  };
  const onnx::AttributeProto pads = list("pads", {2, 2, 2, 2});
  CHECK_THAT(spread({pads}).refusal(), Contains("leaves nothing of [1, 2, 2, 2]"));
  CHECK_THAT(spread({word("auto_pad", "FULL")}).refusal(), Contains("auto_pad is 'FULL'"));
  CHECK(spread({pads, word("auto_pad", "VALID")}).load().layers.back().shape == Shape{4, 4, 2});
}

TEST_CASE("Gemm transposes as it is told") {
  Graph g;
  g.node("Gemm", {g.input({64, 8}), g.weights({64, 16})}, {whole("transA", 1)});
  CHECK(g.load().layers.back().shape == Shape{8, 1, 16});
  CHECK(g.load().macs() == 8'192);
}

TEST_CASE("products broadcast, with weights on either side or for each head") {
  struct Product {
    std::vector<Dimension> x;
    Sizes constant;
    bool is_constant_first;
    Count macs, weights;
  };
  for (const Product& p : {Product{{1, 5, 7}, {7, 3}, false, 105, 21},
                           {{1, 5, 7}, {7}, false, 35, 7},
                           {{1, 7, 5}, {3, 7}, true, 105, 21},
                           {{1, 4, 5, 7}, {4, 7, 3}, false, 420, 84},
                           {{5, 7}, {4, 7, 3}, false, 420, 84}}) {
    Graph g;
    const Names operands = {g.input(p.x), g.weights(p.constant)};
    g.node("MatMul", p.is_constant_first ? Names{operands[1], operands[0]} : operands);
    CHECK(g.load().macs() == p.macs);
    CHECK(g.load().weights() == p.weights);
  }
}

TEST_CASE("Einsum is a matrix product") {
  Graph g;
  g.node("Einsum", {g.input({1, 5, 4, 7}), g.input({1, 9, 4, 7}, "y")},
         {word("equation", "bihd, bjhd -> bhij")});
  CHECK(g.load().macs() == Count{4} * 5 * 9 * 7);
}

TEST_CASE("convolutions of one and three axes, and transposed ones, have their own counts") {
  Graph line;
  line.node("Conv", {line.input({1, 4, 20}), line.weights({6, 4, 5})}, {list("strides", {3})});
  CHECK(line.load().macs() == Count{6} * 120);

  Graph volume;
  volume.node("Conv", {volume.input({1, 2, 6, 7, 8}), volume.weights({5, 2, 3, 3, 3})});
  CHECK(volume.load().macs() == Count{4} * 5 * 6 * 270);
  CHECK(volume.load().weights() == 270);

  Graph up;
  up.node("ConvTranspose", {up.input({1, 6, 5, 7}), up.weights({6, 2, 3, 3})},
          {whole("group", 2), list("strides", {2, 2}), list("pads", {1, 1, 1, 1}),
           list("output_padding", {1, 0})});
  CHECK(up.load().layers.back().shape == Shape{10, 13, 4});
  CHECK(up.load().macs() == Count{35} * 108);
}

TEST_CASE("quantised operators count as their float ones") {
  Graph g;
  const std::string s = g.scalar(0.5);
  const std::string z = g.scalar(0);
  std::string x = g.node("QuantizeLinear", {g.input({1, 3, 6, 6}), s, z});
  const std::string a = g.node("QLinearConv", {x, s, z, g.weights({4, 3, 3, 3}), s, z, s, z});
  x = g.conv(g.node("DequantizeLinear", {a, s, z}), 4, 4);
  x = g.contrib("QLinearAdd", {x, s, z, a, s, z, s, z});
  x = g.contrib("QLinearConcat", {s, z, x, s, z, a, s, z}, {whole("axis", 1)});
  x = g.node("Flatten", {g.contrib("QLinearGlobalAveragePool", {x, s, z, s, z})});
  x = g.contrib("QGemm", {x, s, z, g.weights({5, 8}), s, z}, {whole("transB", 1)});
  x = g.node("DynamicQuantizeLinear", {x});
  const std::string scale = g.also("scale");
  x = g.node("MatMulInteger", {x, g.weights({5, 2}), g.also("zero")});
  g.node("Mul", {g.node("Cast", {x}, {whole("to", 1)}), g.node("Mul", {scale, s})});
  const Model model = g.load();
  CHECK(outline(model) == "conv conv add concat avgpool dense dense");
  CHECK(model.macs() == Count{16} * 108 + Count{16} * 16 + 40 + 10);
  CHECK_THAT(audit(model), Contains("qlinearconv: dropped DequantizeLinear 'dequantizelinear'") &&
                               Contains("range is not timed"));
}

TEST_CASE("ONNX Runtime's fused operators come apart") {
  Graph cnn;
  const std::string x = cnn.input({1, 4, 6, 6});
  cnn.contrib("FusedConv", {x, cnn.weights({4, 4, 1, 1}), "", x}, {word("activation", "Relu")});
  CHECK(outline(cnn.load()) == "conv add+relu");

  Graph bert;
  const std::string gain = bert.weights({24});
  const std::string rows = bert.contrib(
      "EmbedLayerNormalization",
      {bert.input({1, 10}), "", bert.weights({50, 24}), bert.weights({16, 24}), "", gain, gain});
  const std::string mixed = bert.contrib(
      "Attention", {rows, bert.weights({24, 72}), bert.weights({72})}, {whole("num_heads", 3)});
  const std::string normal = bert.contrib("SkipLayerNormalization", {mixed, rows, gain, gain});
  bert.contrib("BiasGelu", {bert.contrib("FusedMatMul", {normal, bert.weights({24, 24})}), gain});
  const Model model = bert.load();
  CHECK(model.weights() == Count{24} * 96);
  CHECK(model.macs() == Count{10} * 24 * 96 + Count{2} * 10 * 10 * 24);
  CHECK_THAT(outline(model), Catch::EndsWith("add norm:layer dense activate:gelu"));
}

TEST_CASE("heads of queries may share their keys") {
  Graph g(23);
  const std::string cache = g.input({1, 2, 11, 8}, "cache");
  g.node("Attention", {g.input({1, 6, 5, 8}), cache, cache});
  CHECK(g.load().macs() == Count{2} * 6 * 5 * 11 * 8);
}

TEST_CASE("weights without data load, and are listed") {
  Graph g;
  std::string x = g.node(
      "Conv", {g.input({1, 3, 8, 8}), g.node("ConstantOfShape", {g.integers({4, 3, 1, 1})})});
  x = g.conv(x, 4, 5);
  g.last_tensor().clear_raw_data();
  x = g.conv(x, 5, 6);
  g.last_tensor().clear_raw_data();
  g.last_tensor().set_data_location(onnx::TensorProto::EXTERNAL);
  x = g.node("Conv", {x, g.input({7, 6, 1, 1}, "given")});
  g.declare("stripped", {8, 7, 1, 1});
  g.node("Conv", {x, "stripped"});
  const Model model = g.load();
  CHECK(model.weights() == 12 + 20 + 30 + 42 + 56);
  CHECK(model.inputs().size() == 1);
  CHECK_THAT(audit(model),
             Contains("ConstantOfShape") && Contains("absent are known by their shapes: 'c2'") &&
                 Contains("need not exist: 'c3'") && Contains("absent: 'given' and 'stripped'") &&
                 Contains("own weights are not used"));
}

TEST_CASE("a huge constant is never made") {
  Graph g;
  g.node("MatMul", {g.input({1, 1'000'000}),
                    g.node("ConstantOfShape", {g.integers({1'000'000, 1'000'000})})});
  CHECK(g.load().weights() == 1'000'000'000'000);
}

TEST_CASE("a large image may be copied in short runs") {
  Graph g;
  g.conv(g.node("Transpose", {g.conv(g.input({1, 3, 6000, 5000}), 3, 2)},
                {list("perm", {0, 1, 3, 2})}),
         2, 1);
  CHECK(g.load().macs() == Count{6000} * 5000 * 8);
  g.node("Softmax", {g.node("Reshape", {"conv", g.integers({1, 2, 3000, 2, 5000})})},
         {whole("axis", 3)});
  CHECK_THAT(outline(g.load()), Contains("softmax"));
}

TEST_CASE("weights that two layers share are counted for each, and that is said") {
  Graph g;
  const std::string w = g.weights({6, 6});
  g.node("MatMul", {g.node("MatMul", {g.input({2, 6}), w}), g.node("Transpose", {w})});
  CHECK(g.load().weights() == 72);
  CHECK_THAT(audit(g.load()), Contains("counted again for MatMul 'matmul2'"));
}

}  // namespace
}  // namespace chiplane::onnx_test
