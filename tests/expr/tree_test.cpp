#include "expr/tree.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "expr/condition.hpp"
#include "expr/program.hpp"
#include "expr/tokens.hpp"

namespace phasebox::expr {
namespace {

double at(const Tree& tree, double x, double y = 0) {
  return Expression(tree, [&](std::string_view name) { return name == "x" ? &x : &y; })();
}

double slope_at(std::string_view text, double x, double y = 0) {
  return at(derivative(parse(text), "x"), x, y);
}

TEST(Tree, HasRemaindersRoundingAndLengths) {
  for (const auto& [text, expected] :
       std::initializer_list<std::pair<const char*, double>>{{"mod(x, 2)", 0.5},
                                                             {"mod(-x, 2)", 1.5},
                                                             {"mod(x, -2)", -1.5},
                                                             {"ceil(-x)", -2},
                                                             {"round(x)", 3},
                                                             {"round(-x)", -3},
                                                             {"hypot(x, 6)", 6.5},
                                                             {"hypot(2, 3, 6)", 7},
                                                             {"clamp(x, 0,1)", 1},
                                                             {"clamp(x, 3, 4)", 3},
                                                             {"round(round + x)", 3},
                                                             {"(x - 0.5)^-12", 0x1p-12},
                                                             {"(x + 1.5)^-1.5", 0.125}}) {
    EXPECT_DOUBLE_EQ(at(parse(text), 2.5), expected) << text;
  }
}

TEST(Derivative, MatchesDifferencesForEveryOperationTwiceOver) {
  std::vector<std::string> texts{"x*y/(1 + x)",
                                 "x^y",
                                 "y^x",
                                 "x^x",
                                 "-x^-12",
                                 "x^2.5",
                                 "x > y ? x : x^3",
                                 "atan2(x^2, y - x)",
                                 "hypot(x, y, x^2)",
                                 "mod(7*y*x, x^2)",
                                 "min(x^2, y)",
                                 "max(x^2, y*x)",
                                 "clamp(x^2, 0, 1)"};
  for (const char* name : {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "log",
                           "sqrt", "abs", "sign", "floor", "ceil", "round"})
    texts.push_back(std::string(name) + "(x*y)");
  for (const std::string& text : texts) {
    Tree tree = parse(text);
    for (int order = 1; order <= 2; ++order) {
      const double expected = (at(tree, 0.6 + 1e-6, 0.7) - at(tree, 0.6 - 1e-6, 0.7)) / 2e-6;
      tree = derivative(tree, "x");
      EXPECT_NEAR(at(tree, 0.6, 0.7), expected, 1e-7 * (1 + std::abs(expected)))
          << text << ", order " << order;
    }
  }
}

TEST(Derivative, IsZeroAtAJumpAndFiniteAtRest) {
  for (const char* text : {"sign(x)", "x > 0", "floor(x)", "x < 0 ? 5 : -5", "abs(x)", "-x*sqrt(x^2 + y^2)",
                           "-x*hypot(x, y)", "x*abs(x)^0.5", "x^3"})
    EXPECT_EQ(slope_at(text, 0), 0) << text;
  EXPECT_EQ(slope_at("mod(x, 1)", 1), 1);
  EXPECT_EQ(slope_at("max(x, 0)", 0), 0.5);
  EXPECT_EQ(slope_at("x > 0 ? sqrt(x) : 2*x", -1), 2);
  EXPECT_EQ(slope_at("x^y", -2, 3), 12);
  EXPECT_TRUE(derivative(parse("y*sign(x) + 3"), "x").is_zero());
}

TEST(Derivative, TakesTheLongestExpression) {
  std::string product = "x";
  while (product.size() + 2 <= max_length) product += "*x";
  EXPECT_EQ(at(derivative(derivative(parse(product), "x"), "x"), 1), 2048 * 2047);
}

TEST(Tree, ListsItsSwitches) {
  const std::string_view text = "(x < 1 ? sign(x - 2) : round(x)) + mod(x, 4) + abs(x) + (x < 1)";
  std::vector<std::tuple<std::string_view, double, bool>> found;
  for (const Switch& one : switches(parse(text)))
    found.emplace_back(text.substr(one.offset, one.length), at(one.value, 5), one.at_whole_numbers);
  EXPECT_THAT(found,
              testing::ElementsAre(std::tuple("x < 1", -4, false), std::tuple("sign(x - 2)", 3, false),
                                   std::tuple("round(x)", 5.5, true), std::tuple("mod(x, 4)", 1.25, true)));
}

TEST(Tree, TurnsAConditionIntoADifference) {
  for (const auto& [text, expected] :
       std::initializer_list<std::pair<const char*, double>>{{"x > 1", 4},
                                                             {"x <= 1", -4},
                                                             {"x == 7", -2},
                                                             {"x != 7", -2},
                                                             {"x > 1 && x < 7", 2},
                                                             {"x > 9 || x < 3", -2},
                                                             {"y && x > 1", -1},
                                                             {"3*(x > 1) - 1", 2},
                                                             {"1 - (x > 1)", -1},
                                                             {"x - 3", 2}}) {
    EXPECT_EQ(at(event_function(parse(text), [](std::string_view) { return false; }).value, 5), expected)
        << text;
  }
}

TEST(Tree, LeavesCallsToItsCaller) {
  const std::array calls{Call{"twice", 1, 2}};
  const Tree tree = parse("twice(x + twice(y))", calls);
  EXPECT_THROW(at(tree, 1), Error);
  EXPECT_THROW(parse("twice(1, 2, 3)", calls), Error);
  EXPECT_EQ(
      at(resolve_calls(tree, [](std::string_view, std::span<const Tree> values) { return 2 * values[0]; }), 1,
         3),
      14);
}

TEST(Program, GivesAnExpressionsBitsAtEveryVectorWidth) {
  std::vector<Tree> formulas;
  for (const char* text :
       {"x", "k", "2", "sin(k)*x - y/x", "sin(k)*x - y/x", "-sqrt(abs(x))*(x*x)", "min(x, y)", "max(x, y)",
        "x < y ? x^-12 : exp(y)", "(x >= y) + (x == y || k)", "y ? mod(x, y) : 1"})
    formulas.push_back(parse(text));
  formulas.push_back(derivative(parse("x*sqrt(x^2 + y^2)"), "x"));

  constexpr std::size_t rows = 601;
  const std::array odd{0.0, -0.0, 1.0, std::nan(""), std::numeric_limits<double>::infinity()};
  std::mt19937 random(3);
  std::vector<double> values(2 * rows);
  for (double& value : values)
    value = random() % 3 == 0 ? odd[random() % odd.size()] : std::normal_distribution()(random);
  double k = 0.3;
  double x = 0;
  double y = 0;
  const Resolver resolve = [&](std::string_view name) { return name == "x" ? &x : name == "y" ? &y : &k; };
  const Expression single(formulas, resolve);
  const Program program(formulas, std::array<std::string_view, 2>{"x", "y"}, resolve);

  const auto bits = [](double value) { return std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value); };
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::vector<double> table(formulas.size() * rows);
    std::vector<double*> results(formulas.size());
    for (std::size_t f = 0; f < formulas.size(); ++f) results[f] = &table[f * rows];
    program.run(rows, std::array<const double*, 2>{values.data(), &values[rows]}, results);
    std::vector<double> expected(formulas.size());
    for (std::size_t i = 0; i < rows; ++i) {
      x = values[i];
      y = values[rows + i];
      single(expected);
      for (std::size_t f = 0; f < formulas.size(); ++f)
        ASSERT_EQ(bits(results[f][i]), bits(expected[f])) << hwy::TargetName(target) << ", formula " << f;
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace phasebox::expr
