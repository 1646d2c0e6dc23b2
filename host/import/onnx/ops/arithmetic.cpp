#include <cmath>

#include "import/onnx/ops/operators.hpp"

namespace chiplane::onnx_import {
namespace {

double truth(bool condition) { return condition ? 1 : 0; }

/// Before opset 7, `axis` says where the second operand's axes start among the first's.
Refs binary_operands(const Call& call) {
  const Ref a = call.input(0);
  Ref b = call.input(1);
  if (call.opset < 7 && call.find("axis") != nullptr) {
    const std::size_t rank = a->rank() - call.axis(a, 0);
    b = call.flow.reshape(b, joined(b->dims, Dims(rank - std::min(rank, b->rank()), 1)));
  }
  return {a, b};
}

Handler unary(const char* function, const Formula& formula = nullptr) {
  return [=](Call& call) { return call.flow.pointwise(function, {call.input(0)}, formula); };
}

Handler binary(const char* function, const Formula& formula = nullptr) {
  return [=](Call& call) { return call.flow.pointwise(function, binary_operands(call), formula); };
}

Handler variadic(const char* function, const Formula& formula) {
  return [=](Call& call) {
    Ref result = call.input(0);
    for (std::size_t n = 1; n < call.inputs.size(); ++n) {
      result = call.flow.pointwise(function, {result, call.input(n)}, formula);
    }
    return result;
  };
}

Ref divide(Call& call) {
  const bool is_whole = call.input(0)->is_integer;
  return call.flow.pointwise("div", binary_operands(call), [=](Elements x) {
    return is_whole ? std::trunc(x.a / x.b) : static_cast<float>(x.a / x.b);
  });
}

/// A size that is scaled and then floored must round as the file's floats do.
Ref multiply(Call& call) {
  const bool is_whole = call.input(0)->is_integer;
  return call.flow.pointwise("mul", binary_operands(call), [=](Elements x) {
    return is_whole ? x.a * x.b : static_cast<float>(x.a * x.b);
  });
}

Ref modulo(Call& call) {
  const bool is_like_c = call.flag("fmod");
  return call.flow.pointwise("mod", binary_operands(call), [=](Elements x) {
    return is_like_c ? std::fmod(x.a, x.b) : x.a - std::floor(x.a / x.b) * x.b;
  });
}

Ref mean_of_inputs(Call& call) {
  const Ref share = call.flow.constant({}, {1 / real(std::ssize(call.all_inputs()))}, false);
  return call.flow.times(apply("Sum", call, call.inputs), share);
}

Ref where(Call& call) {
  return call.flow.pointwise("where", {call.input(1), call.input(2), call.input(0)},
                             [](Elements x) { return x.c != 0 ? x.a : x.b; });
}

Ref bias_add(Call& call) { return plus_optional(call, plus_optional(call, call.input(0), 1), 2); }

}  // namespace

Operators arithmetic_operators() {
  return {
      {"Add", binary("add", [](Elements x) { return x.a + x.b; })},
      {"Sub", binary("sub", [](Elements x) { return x.a - x.b; })},
      {"Mul", multiply},
      {"Div", divide},
      {"Mod", modulo},
      {"Pow", binary("pow", [](Elements x) { return std::pow(x.a, x.b); })},
      {"Sum", variadic("add", [](Elements x) { return x.a + x.b; })},
      {"Max", variadic("max", [](Elements x) { return std::max(x.a, x.b); })},
      {"Min", variadic("min", [](Elements x) { return std::min(x.a, x.b); })},
      {"Mean", mean_of_inputs},
      {"BiasAdd", bias_add, {1}},
      {"Where", where},

      {"Equal", binary("compare", [](Elements x) { return truth(x.a == x.b); })},
      {"Less", binary("compare", [](Elements x) { return truth(x.a < x.b); })},
      {"LessOrEqual", binary("compare", [](Elements x) { return truth(x.a <= x.b); })},
      {"Greater", binary("compare", [](Elements x) { return truth(x.a > x.b); })},
      {"GreaterOrEqual", binary("compare", [](Elements x) { return truth(x.a >= x.b); })},
      {"IsNaN", unary("compare")},
      {"IsInf", unary("compare")},
      {"And", binary("and", [](Elements x) { return truth(x.a != 0 && x.b != 0); })},
      {"Or", binary("or", [](Elements x) { return truth(x.a != 0 || x.b != 0); })},
      {"Xor", binary("xor", [](Elements x) { return truth((x.a != 0) != (x.b != 0)); })},
      {"Not", unary("not", [](Elements x) { return truth(x.a == 0); })},
      {"BitwiseAnd", binary("and")},
      {"BitwiseOr", binary("or")},
      {"BitwiseXor", binary("xor")},
      {"BitwiseNot", unary("not")},
      {"BitShift", binary("shift")},

      {"Neg", unary("neg", [](Elements x) { return -x.a; })},
      {"Abs", unary("abs", [](Elements x) { return std::abs(x.a); })},
      {"Sign", unary("sign", [](Elements x) { return truth(x.a > 0) - truth(x.a < 0); })},
      {"Floor", unary("floor", [](Elements x) { return std::floor(x.a); })},
      {"Ceil", unary("ceil", [](Elements x) { return std::ceil(x.a); })},
      {"Round", unary("round", [](Elements x) { return std::nearbyint(x.a); })},
      {"Reciprocal", unary("reciprocal", [](Elements x) { return 1 / x.a; })},
      {"Sqrt", unary("sqrt", [](Elements x) { return std::sqrt(x.a); })},
      {"Exp", unary("exp", [](Elements x) { return std::exp(x.a); })},
      {"Log", unary("log", [](Elements x) { return std::log(x.a); })},
      {"Expm1", unary("expm1", [](Elements x) { return std::expm1(x.a); })},
      {"Log1p", unary("log1p", [](Elements x) { return std::log1p(x.a); })},
      {"Erf", unary("erf", [](Elements x) { return std::erf(x.a); })},
      {"Sin", unary("sin")},
      {"Cos", unary("cos")},
      {"Tan", unary("tan")},
      {"Asin", unary("asin")},
      {"Acos", unary("acos")},
      {"Atan", unary("atan")},
      {"Sinh", unary("sinh")},
      {"Cosh", unary("cosh")},
      {"Asinh", unary("asinh")},
      {"Acosh", unary("acosh")},
      {"Atanh", unary("atanh")},
  };
}

}  // namespace chiplane::onnx_import
