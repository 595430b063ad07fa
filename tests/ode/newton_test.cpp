#include "ode/newton.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/plane_system.hpp"

namespace phasebox::ode {
namespace {

using test::PlaneSystem;
using test::Point;
using test::state;

struct Solution {
  bool found;
  Vector y;
  std::uint64_t evaluations;
};

Solution backward_step(PlaneSystem system, const Vector& u, double h) {
  Equation f(system);
  Vector y;
  const Outcome outcome = Newton().solve(f, u, u, h, h, y);
  return {outcome.failure == nullptr, y, f.evaluations()};
}

std::vector<double> ladder(double first, double ratio, std::size_t count) {
  std::vector<double> values{first};
  while (values.size() < count) values.push_back(ratio * values.back());
  return values;
}

PlaneSystem on_a_line(double (*f)(double)) {
  return PlaneSystem::flow([f](Point x, double) { return f(x.real()); });
}

TEST(Newton, SolvesALinearEquationAtOnceOnEitherSideOfItsPole) {
  for (const double h : {0.5, 3.0, 1e6}) {
    const Solution solution = backward_step(on_a_line([](double x) { return x; }), state(1), h);
    EXPECT_NEAR(solution.y[0], 1 / (1 - h), 1e-14);
    EXPECT_EQ(solution.evaluations, 2U);
  }
  EXPECT_FALSE(backward_step(on_a_line([](double x) { return x; }), state(1), 1).found);
}

TEST(Newton, TakesTheNearerRootUpToABlowUpAndFailsBeyondIt) {
  const PlaneSystem square = on_a_line([](double x) { return x * x; });
  for (const double h : {0.01, 0.2, 0.2499}) {
    EXPECT_NEAR(backward_step(square, state(1), h).y[0], (1 - std::sqrt(1 - 4 * h)) / (2 * h), 1e-11) << h;
  }
  // The last two have a root beyond the blow-up, but a negative one.
  for (const PlaneSystem& system : {square, on_a_line([](double x) { return x * x * x; }),
                                    on_a_line([](double x) { return 4 * x + 0.01 * x * x; })}) {
    for (const double h : ladder(0.2501, 1.37, 27)) {
      const Solution solution = backward_step(system, state(1), h);
      EXPECT_FALSE(solution.found) << h << " gave " << solution.y[0];
      EXPECT_LT(solution.evaluations, 10'000U);
    }
  }
}

TEST(Newton, PassesOverTheNegativeRootOfTheLogisticEquation) {
  for (const double h : {1.0, 2.0, 50.0}) {
    const double root = (h - 1 + std::sqrt((h - 1) * (h - 1) + 0.04 * h)) / (2 * h);
    EXPECT_NEAR(backward_step(on_a_line([](double x) { return x * (1 - x); }), state(0.01), h).y[0], root,
                1e-12)
        << h;
  }
}

TEST(Newton, StaysInItsOwnWell) {
  for (const double x : ladder(3.1, 0.975, 80)) {
    for (const double h : ladder(0.5, 1.7, 16)) {
      const Solution solution = backward_step(on_a_line([](double y) { return -std::sin(y); }), state(x), h);
      const double y = solution.y[0];
      ASSERT_TRUE(solution.found && y > 0 && y < x) << "from " << x << " with h = " << h << " to " << y;
      EXPECT_NEAR(y + h * std::sin(y), x, 1e-11);
    }
  }
}

TEST(Newton, SwingsAStiffPendulumTowardsWhereItWouldHaveFlown) {
  for (const double k : {1e2, 1e5, 1e8}) {
    for (const double speed : {0.1, 3.0, 40.0}) {
      const auto rod =
          PlaneSystem::motion([k](Point x, Point, double) { return -k * (x - x / std::abs(x)); }, false);
      const Solution solution = backward_step(rod, state(1, {0, speed}), 0.1);
      const Point flown(1, 0.1 * speed);
      const Point expected = flown / std::abs(flown) * (std::abs(flown) + 0.01 * k) / (1 + 0.01 * k);
      ASSERT_TRUE(solution.found) << k << ", " << speed;
      EXPECT_LT(std::abs(Point(solution.y[0], solution.y[1]) - expected), 1e-9) << k << ", " << speed;
    }
  }
}

TEST(Newton, JumpsWhereARelaxationOscillatorDoes) {
  // x' = x - x³ - 1/2 has no resting place on the right, so a long step must cross to the left.
  const Solution solution =
      backward_step(on_a_line([](double x) { return x - x * x * x - 0.5; }), state(1), 100);
  const double y = solution.y[0];
  ASSERT_TRUE(solution.found);
  EXPECT_NEAR(y - 100 * (y - y * y * y - 0.5), 1, 1e-10);
}

TEST(Newton, CrossesAForceThatSwitchesOn) {
  const auto cliff =
      PlaneSystem::motion([](Point x, Point, double) { return Point(0, x.real() > 0 ? -10 : 0); }, false);
  const Solution solution = backward_step(cliff, state(-0.3, 1), 1);
  ASSERT_TRUE(solution.found);
  EXPECT_EQ(solution.y, state({0.7, -10}, {1, -10}));
}

TEST(Newton, RestsAtTheOriginThoughRoundingDoesNot) {
  const auto hanging =
      PlaneSystem::motion([](Point x, Point, double) { return 1e4 * ((100.1 - x) - 100.1); }, false);
  Vector u = state(1e-3, 0);
  for (int i = 0; i < 300; ++i) {
    const Solution solution = backward_step(hanging, u, 0.01);
    ASSERT_TRUE(solution.found) << i;
    u = solution.y;
  }
  EXPECT_LT(max_norm(u), 1e-10);
}

TEST(Newton, CoupledStagesFailPastABlowUpToo) {
  const double r = std::sqrt(3.0) / 6;
  const std::array gauss{0.25, 0.25 - r, 0.25 + r, 0.25};
  PlaneSystem cube = on_a_line([](double x) { return x * x * x; });
  Equation f(cube);
  std::array<Vector, 2> stages;
  EXPECT_EQ(Newton().solve_stages(f, state(1), 0, 0.3, gauss, stages).failure, nullptr);
  for (const double h : ladder(0.7, 1.3, 20)) {
    EXPECT_NE(Newton().solve_stages(f, state(1), 0, h, gauss, stages).failure, nullptr) << h;
  }
}

}  // namespace
}  // namespace phasebox::ode
