#include "expr/interval.hpp"

#include <gtest/gtest.h>

#include <random>

namespace phasebox::expr {
namespace {

TEST(Interval, HoldsEveryValueThatAnOperationCanGive) {
  std::mt19937 dice(1);
  const auto number = [&] {
    const double value = (static_cast<int>(dice() % 2001) - 1000) / 250.0;
    return dice() % 3 == 0 ? std::round(value) : value;
  };
  const auto interval = [&] {
    const double end = number();
    return Interval::spanning({end, dice() % 4 == 0 ? end : number()});
  };
  const auto within = [&](const Interval& a) {
    return std::lerp(a.low, a.high, static_cast<double>(dice() % 9) / 8);
  };
  for (auto code = static_cast<int>(Op::negate); code < static_cast<int>(Op::call); ++code) {
    const auto op = static_cast<Op>(code);
    for (int k = 0; k < 3000; ++k) {
      const Interval a = interval();
      const Interval b = op < Op::add ? a : interval();
      const Interval c = interval();
      const Interval bounds = apply(op, a, b, c);
      const double x = within(a);
      const double y = within(b);
      const double value = apply(op, x, y, within(c));
      // A negative base has a power only at whole exponents, which no motion lingers on.
      if (!std::isfinite(value) || (op == Op::power && x < 0 && b.width() > 0)) continue;
      const double slack = 1e-14 * (1 + std::abs(value));
      ASSERT_TRUE(bounds.low - slack <= value && value <= bounds.high + slack)
          << "operation " << code << " of " << x << " in " << a.low << ".." << a.high << ", " << y << " in "
          << b.low << ".." << b.high;
    }
  }
}

TEST(Interval, IsTightAndKnowsItsJumps) {
  const auto of = [](Op op, double low, double high) { return apply(op, {low, high}, {low, high}, {}); };
  EXPECT_EQ(of(Op::sin, 1, 2).high, 1);
  EXPECT_EQ(of(Op::sin, 1, 2).low, std::sin(1));
  EXPECT_EQ(square({-1, 2}).low, 0);
  EXPECT_TRUE(of(Op::floor, 1.1, 1.9).continuous);
  EXPECT_FALSE(of(Op::floor, 1.9, 2.1).continuous);
  EXPECT_FALSE(of(Op::sqrt, -1, 1).continuous);
  EXPECT_TRUE(of(Op::log, -2, -1).empty());
}

}  // namespace
}  // namespace phasebox::expr
