#include "expr/expression.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include "expr/tokens.hpp"

namespace phasebox::expr {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

double value_of(std::string_view text) {
  std::map<std::string, double, std::less<>> names{{"x", 3}, {"bob.vx", -2}, {"ω", 0.5}, {"floor", 7}};
  return Expression(text, [&](std::string_view name) {
    const auto found = names.find(name);
    return found == names.end() ? nullptr : &found->second;
  })();
}

Error mistake_in(std::string_view text) {
  try {
    value_of(text);
  } catch (const Error& error) {
    return error;
  }
  return {"accepted", 0, 0};
}

TEST(Expression, FollowsTheRulesOfTheBlackboard) {
  const std::map<std::string, double> cases{{"-x^2", -9},
                                            {"-x^3", -27},
                                            {"2^3^2", 512},
                                            {"2^2^3", 256},
                                            {"2^-1*4", 2},
                                            {"(-x)^2", 9},
                                            {"8/4/2", 1},
                                            {"1 - 2 - 3", -4},
                                            {"--x", 3},
                                            {"1 - -x", 4},
                                            {"+x*+2", 6},
                                            {"x^2^0", 3},
                                            {"0.5 && 0.5", 1},
                                            {"0 || 0.1", 1},
                                            {"1 || 0 && 0", 1},
                                            {"x > 2 ? 10 : 20", 10},
                                            {"0 ? 1 : 0 ? 2 : 3", 3},
                                            {"1 + 1 == 2", 1},
                                            {"x != 3", 0},
                                            {"min(x, 2, 5)", 2},
                                            {"max(2,5)", 5},
                                            {"sign(-x)", -1},
                                            {"sign(0)", 0},
                                            {"floor(-0.5)", -1},
                                            {"floor(floor/2)", 3},
                                            {"abs(bob.vx)^2", 4},
                                            {".5 + 5. + 1e1", 15.5},
                                            {"log(exp(2))", 2},
                                            {"−ω² × 4", -1},
                                            {"3×2²³", 3 * 8388608},
                                            {"2⁻¹⁰*1024", 1},
                                            {"x\u00A0≥ 3", 1},
                                            {"min(x < 0 ? 1 : 9, 4)", 4}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(value_of(text), expected) << text;
  EXPECT_EQ(value_of("pi"), std::numbers::pi);
  EXPECT_EQ(value_of("2*π"), 2 * std::numbers::pi);
  EXPECT_TRUE(std::isnan(value_of("min(1, sqrt(-1))")));
}

TEST(Expression, HasEveryFunction) {
  EXPECT_NEAR(value_of("sin(pi/6) + cos(pi/3) + tan(pi/4)"), 2, 1e-15);
  EXPECT_NEAR(value_of("(asin(0.5) + acos(0.5) + atan(1) + atan2(1, -1))/pi"), 1.5, 1e-15);
  EXPECT_NEAR(value_of("sinh(log(2)) + 10*cosh(log(2)) + 100*tanh(log(2))"), 0.75 + 12.5 + 60, 1e-13);
}

TEST(Expression, RoundsAsWrittenAndFollowsItsNames) {
  double x = 0;
  const Expression expression("(x - 1000)*0.1", [&](std::string_view) { return &x; });
  x = 1000 + 0x1p-40;
  EXPECT_EQ(expression(), 0x1p-40 * 0.1);
}

TEST(Expression, NamesThePlaceAndTheCause) {
  struct Case {
    std::string_view text;
    std::string_view marked;
    const char* cause;
  };
  for (const Case& c : std::initializer_list<Case>{{"", "", "empty"},
                                                   {"2,5", ",", "decimal comma"},
                                                   {"9·81", "·", "decimal point"},
                                                   {"sin(0,5)", ",", "decimal comma"},
                                                   {"min(x, 2,5)", ",", "decimal comma"},
                                                   {"x, 2", ",", "comma belongs"},
                                                   {"x = 1", "=", "=="},
                                                   {"x 2", "2", "to multiply"},
                                                   {"x(1)", "x", "not a function"},
                                                   {"ω + yy", "yy", "unknown name"},
                                                   {"_pi", "_pi", "unknown name"},
                                                   {"sqtr(2)", "sqtr", "did you mean sqrt"},
                                                   {"avg(1, 2)", "avg", "not a function"},
                                                   {"1 + sum(x)", "sum(x)", "while the scene runs"},
                                                   {"sin x", "sin", "brackets"},
                                                   {"atan2(1)", "atan2", "two values"},
                                                   {"sin()", ")", "missing"},
                                                   {"0 < x < 1", "<", "do not chain"},
                                                   {"(1 + 2", "(", "never closed"},
                                                   {"1)", ")", "closes nothing"},
                                                   {"1 −", "−", "missing"},
                                                   {"x ? 1", "?", "has no"},
                                                   {"1e999", "1e999", "out of range"},
                                                   {"\"a\"", "\"", "no meaning"}}) {
    const Error error = mistake_in(c.text);
    EXPECT_THAT(error.what(), HasSubstr(c.cause)) << c.text;
    EXPECT_EQ(c.text.substr(error.offset, error.length), c.marked) << c.text;
  }
}

TEST(Expression, WorksUpToItsLimitsAndRefusesPastThem) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(') + "x" + std::string(depth, ')');
  };
  EXPECT_EQ(value_of(nested(max_depth)), 3);
  EXPECT_THAT(mistake_in(nested(max_depth + 1)).what(), HasSubstr("too deeply"));
  std::string sum = "x";
  while (sum.size() + 2 <= max_length) sum += "+x";
  EXPECT_EQ(value_of(sum), 3 * 2048);
  EXPECT_THAT(mistake_in(sum + "+x").what(), HasSubstr("too long"));
}

/// A random expression and its value, built from the leaves up, with only the brackets that the rules need.
struct Sample {
  std::string text;
  double value;
  int binding;

  std::string at_least(int wanted) const { return binding >= wanted ? text : "(" + text + ")"; }
};

Sample random_tree(std::mt19937& random, int depth) {
  if (depth == 0)
    return std::array{Sample{"x", 3, 8}, Sample{"0", 0, 8}, Sample{"0.3", 0.3, 8},
                      Sample{"2", 2, 8}}[random() % 4];
  const auto branch = [&] {
    return random_tree(random, static_cast<int>(random() % static_cast<unsigned>(depth)));
  };
  const Sample a = branch();
  const Sample b = branch();
  const Sample c = branch();
  const auto binary = [&](const char* sign, int binding, double value) {
    return Sample{a.at_least(binding) + sign + b.at_least(binding + 1), value, binding};
  };
  switch (random() % 11) {
    case 0: return {a.at_least(1) + "?" + b.text + ":" + c.text, a.value != 0 ? b.value : c.value, 0};
    case 1: return binary("||", 1, a.value != 0 || b.value != 0);
    case 2: return binary("&&", 2, a.value != 0 && b.value != 0);
    case 3: return {a.at_least(4) + "<=" + b.at_least(4), static_cast<double>(a.value <= b.value), 3};
    case 4: return binary("+", 4, a.value + b.value);
    case 5: return binary("-", 4, a.value - b.value);
    case 6: return binary("*", 5, a.value * b.value);
    case 7: return binary("/", 5, a.value / b.value);
    case 8: return {"-" + a.at_least(6), -a.value, 6};
    case 9:
      return {a.at_least(8) + "^" + b.at_least(6),
              b.text == "2" ? a.value * a.value : std::pow(a.value, b.value), 7};
    default: return {"atan2(" + a.text + ", " + b.text + ")", std::atan2(a.value, b.value), 8};
  }
}

TEST(Expression, AgreesWithRandomTrees) {
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    const Sample tree = random_tree(random, 6);
    ASSERT_THAT(value_of(tree.text), testing::NanSensitiveDoubleEq(tree.value)) << tree.text;
  }
}

TEST(Expression, SplitsAssignmentsAndListsNames) {
  const Assignment assignment = split_assignment(" bob.vx = x == 1 ? 2 : 3", {});
  EXPECT_EQ(assignment.target, "bob.vx");
  EXPECT_EQ(assignment.value, "x == 1 ? 2 : 3");
  for (const char* bad : {"", "x", "x =", "x == 1", "x += 1", "2 = x", "x = y = 1"}) {
    EXPECT_THROW(split_assignment(bad, {}), Error) << bad;
  }
  EXPECT_THAT(parse("k*sin(pi*t) + k/bob.x").names(), ElementsAre("k", "t", "bob.x"));
}

}  // namespace
}  // namespace phasebox::expr
