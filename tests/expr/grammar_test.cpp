// The usual spellings, products with no sign, formulas, and the elements of rows.

#include "expr/grammar.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "expr/expression.hpp"
#include "expr/indices.hpp"

namespace phasebox::expr {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Vocabulary book() {
  Vocabulary known{.constants = {{"k", 5}, {"n", 10}}, .variables = {"x", "y"}};
  for (const auto& [left, text] :
       std::initializer_list<std::pair<const char*, const char*>>{{"r", "hypot(x, y)"},
                                                                  {"f(x, w)", "x(1 - w) + r"},
                                                                  {"g(a, b, c, d)", "a b - c d"},
                                                                  {"lap(w)", "w[i-1] - 2w[i] + w[i+1]"},
                                                                  {"pull(a)", "mean(u[i] - a, u)"},
                                                                  {"ping", "pong"},
                                                                  {"pong", "2 ping"}}) {
    Definition formula = parse_left_side(left);
    formula.text = text;
    known.formulas[formula.name] = formula;
  }
  known.rows["u"] = {10, std::array<std::string, 2>{"sin(t)", "u[8]"}};
  known.rows["ring"] = {4, std::nullopt};
  return known;
}

double at_3_4(const Tree& tree) {
  const std::map<std::string, double, std::less<>> values{{"x", 3}, {"y", 4}, {"k", 5}, {"t", 2}, {"x.v", 7}};
  return Expression(tree, [&](std::string_view name) { return &values.find(name)->second; })();
}

TEST(Grammar, ReadsTheBooksSpellings) {
  const std::map<std::string, double> cases{{"2x", 6},
                                            {"2(x + 1)", 8},
                                            {"k cos(pi t)", 5},
                                            {"(x + 1)(y - 1)", 12},
                                            {"x(1 - y)", -9},
                                            {"k(t - 1)", 5},
                                            {"2x/3", 2},
                                            {"-2x^2 y", -72},
                                            {"x²y", 36},
                                            {"2πx/pi", 6},
                                            {"x**2**0", 3},
                                            {"k x' - x′", 28},
                                            {"2e3", 2000},
                                            {"ln(2e^x/2)", 3},
                                            {"floor(log10(1000)) + log2(8)", 6},
                                            {"pow(x, 2) + cbrt(-8) + sgn(-k)", 6},
                                            {"heaviside(x - 3) + 10heaviside(-x)", 1},
                                            {"if(x > y, 1, 2)", 2},
                                            {"sinh(asinh(x)) + cosh(acosh(y)) + tanh(atanh(0.5))", 7.5},
                                            {"erf(1)", 0.8427007929497149},
                                            {"f(2, y)", -1},
                                            {"g(x, y, 1, r)", 7}};
  for (const auto& [text, expected] : cases)
    EXPECT_NEAR(at_3_4(parse(text, book())), expected, 1e-13) << text;
  EXPECT_EQ(parse("e").number(), std::numbers::e);
  EXPECT_THAT(parse("e^2", Vocabulary{.constants = {{"e", 0.1}}}).names(), ElementsAre("e"));
}

TEST(Grammar, TheNewFunctionsHaveTheirSlopes) {
  for (const std::string name : {"asinh", "acosh", "erf", "cbrt", "log10", "log2", "atanh"}) {
    const auto at = [&](const std::string& x) {
      return parse(fmt::format("{}({}/{})", name, x, name == "atanh" ? 4 : 2));
    };
    const double secant = (at_3_4(at("3.00001")) - at_3_4(at("2.99999"))) / 2e-5;
    EXPECT_NEAR(at_3_4(derivative(at("x"), "x")), secant, 1e-8) << name;
  }
}

TEST(Grammar, RefusesWhatHasTwoReadingsAndNeverHintsAtAnotherFunction) {
  for (const auto& [text, marked, cause] :
       std::initializer_list<std::array<std::string_view, 3>>{{"1/2x", "x", "ambiguous"},
                                                              {"x/2 (y + 1)", "(", "ambiguous"},
                                                              {"e^2t", "t", "ambiguous"},
                                                              {"e^-k t", "t", "ambiguous"},
                                                              {"1e - 3", "e", "operator is missing"},
                                                              {"x 2", "2", "operator is missing"},
                                                              {"y(t - 1)", "y", "not a function"},
                                                              {"k(t)", "k", "not a function"},
                                                              {"x and y", "and", "&&"},
                                                              {"x''", "'", "prime"},
                                                              {"cot(x)", "cot", "1/tan(x)"},
                                                              {"erfc(x)", "erfc", "1 - erf(x)"},
                                                              {"sinc(x)", "sinc", "to multiply"},
                                                              {"np.Sin(x)", "np.Sin", "did you mean sin?"},
                                                              {"f(x)", "f", "two values"},
                                                              {"1 + f", "f", "as in f(x, w)"},
                                                              {"2 + ping", "ping", "in terms of itself"},
                                                              {"u(i + 1)", "u", "u[i]"},
                                                              {"x[1]", "x", "not a row"},
                                                              {"u[2i]", "u[2i]", "i plus a number"},
                                                              {"u[n/3]", "u[n/3]", "whole number"},
                                                              {"u[i + 1001]", "u[i + 1001]", "limit"},
                                                              {"pull(u[i])", "pull", "goes into a sum"}}) {
    try {
      parse(text, book());
      ADD_FAILURE() << text;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr(cause)) << text;
      EXPECT_EQ(text.substr(error.offset, error.length), marked) << text;
    }
  }
}

TEST(Grammar, AFormulaIsWorkedOutOnceAndCannotGrowWithoutLimit) {
  Vocabulary known;
  known.formulas["a0"] = {"a0", {}, "x"};
  known.formulas["f0"] = {"f0", {"s"}, "sin(s)"};
  for (int k = 1; k <= 40; ++k) {
    const std::string now = std::to_string(k);
    const std::string before = std::to_string(k - 1);
    known.formulas["a" + now] = {"a" + now, {}, fmt::format("a{0} + a{0}", before)};
    known.formulas["f" + now] = {"f" + now, {"s"}, fmt::format("f{0}(f{0}(s))", before)};
  }
  EXPECT_EQ(parse("a40", known).nodes().size(), 41U);
  EXPECT_EQ(at_3_4(parse("a40", known)), 3 * 0x1p40);
  EXPECT_THROW(parse("f40(x)", known), Error);
}

TEST(Grammar, AnElementHasOneSpellingAndEndsAreWrittenOut) {
  const Vocabulary known = book();
  EXPECT_THAT(parse("u[1 + i]' + u'[i+1] + u[i + 1].v + u[n - 1] + ring[-1]", known).names(),
              ElementsAre("u[i+1].v", "u[9]", "ring[3]"));
  EXPECT_EQ(parse("u[-3]", known), parse("sin(t)"));
  EXPECT_EQ(parse("u[-1].v", known), parse("cos(t)"));
  EXPECT_THAT(parse("u[n]'", known).names(), ElementsAre("u[8].v"));

  const Tree stencil = parse("i lap(u) + sum(u[i+5], u)", known);
  EXPECT_EQ(interior_of(stencil, 10, known), (Stretch{1, 8}));
  EXPECT_THAT(at_index(stencil, 9, known).names(),
              testing::UnorderedElementsAre("u[8]", "u[9]", "u[i+5]", "u"));
}

}  // namespace
}  // namespace phasebox::expr
