#include "expr/machine.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <limits>

namespace phasebox::expr {
namespace {

class MachineTest : public testing::Test {
 protected:
  Expression compile(std::string_view text) {
    return {text, [this](std::string_view name) {
              return name == "a" ? &a : name == "b" ? &b : name == "c" ? &c : nullptr;
            }};
  }

  double a = 0;
  double b = 0;
  double c = 0;
};

bool is_same(double x, double y) {
  return (std::isnan(x) && std::isnan(y)) ||
         std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(y);
}

TEST_F(MachineTest, RoundsAsIfEachOperationStoodAlone) {
  const std::pair<const char*, std::function<double()>> formulas[] = {
      {"a*b", [&] { return a * b; }},
      {"-a", [&] { return -a; }},
      {"a - b", [&] { return a - b; }},
      {"-a - -b", [&] { return -a - -b; }},
      {"a*b - b*c", [&] { return a * b - b * c; }},
      {"a*0.1 - 0.3*b + c", [&] { return a * 0.1 - 0.3 * b + c; }},
      {"-(a*b) + 0*c", [&] { return -(a * b) + 0 * c; }},
      {"a*b/c - a*b", [&] { return a * b / c - a * b; }},
      {"a*(b*c) + a^2", [&] { return a * (b * c) + a * a; }},
  };
  const double values[] = {0.0,   -0.0,   0.1,      -1.0 / 3,
                           1e308, 5e-324, HUGE_VAL, std::numeric_limits<double>::quiet_NaN()};
  for (const auto& [text, expected] : formulas) {
    const Expression expression = compile(text);
    for (std::size_t k = 0; k < std::size_t{512}; ++k) {
      a = values[k % 8];
      b = values[k / 8 % 8];
      c = values[k / 64];
      ASSERT_TRUE(is_same(expression(), expected())) << text << " at " << a << ", " << b << ", " << c;
    }
  }
}

TEST_F(MachineTest, AFunctionNeverGivesAStaleValue) {
  const Expression sine = compile("sin(a)");
  for (const double value : {std::nan(""), 0.0, 0.0, -0.0, 1.0, 1.0, HUGE_VAL, 1.0}) {
    a = value;
    EXPECT_TRUE(is_same(sine(), std::sin(a))) << a;
  }
}

}  // namespace
}  // namespace phasebox::expr
