#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>

#include "integrators/method.hpp"
#include "support/plane_system.hpp"

namespace phasebox::integrators {
namespace {

using test::PlaneSystem;
using test::Point;
using test::state;
using test::Stepper;

std::unique_ptr<ode::Integrator> start(std::string_view id, const ode::Options& options = {}) {
  return find_builtin(id)->make(options);
}

PlaneSystem linear(Point lambda) {
  return PlaneSystem::flow([=](Point x, double) { return lambda * x; });
}

PlaneSystem spring(double k, double drag = 0) {
  return PlaneSystem::motion([=](Point x, Point v, double) { return -k * x - drag * v; }, drag != 0);
}

Point exponential_series(Point z, int terms) {
  Point sum = 1;
  for (int n = terms; n > 0; --n) sum = 1.0 + z * sum / static_cast<double>(n);
  return sum;
}

TEST(Registry, ListsTheMethodsWithTheirSources) {
  EXPECT_GE(builtin_methods().size(), 20U);
  for (const Method& method : builtin_methods()) {
    EXPECT_EQ(find_builtin(method.id), &method);
    EXPECT_THAT(std::string(source_of(method).text), testing::HasSubstr(".id = \"" + method.id + '"'));
    EXPECT_FALSE(method.formula.empty() || method.expect.empty() || method.stages.empty()) << method.id;
  }
  EXPECT_EQ(find_builtin("RK4"), find_builtin("rk4"));
  EXPECT_EQ(find_builtin("rk"), nullptr);
}

TEST(Growth, OneStepMethodsMatchTheirStabilityFunctions) {
  for (const Point z : {Point(-0.7, 0), Point(0, 1.3), Point(-2.5, 1.5), Point(0.25, -0.5), Point(3, 0)}) {
    const Point trapezoid = (1.0 + z / 2.0) / (1.0 - z / 2.0);
    const std::map<std::string, Point> factors{
        {"euler", 1.0 + z},
        {"midpoint", exponential_series(z, 2)},
        {"heun", exponential_series(z, 2)},
        {"bs3", exponential_series(z, 3)},
        {"rk4", exponential_series(z, 4)},
        {"dopri5", exponential_series(z, 5) + std::pow(z, 6) / 600.0},
        {"step-doubling", (1.0 + z / 2.0) * (1.0 + z / 2.0)},
        {"backward-euler", 1.0 / (1.0 - z)},
        {"linearized-euler", 1.0 / (1.0 - z)},
        {"trapezoid", trapezoid},
        {"implicit-midpoint", trapezoid},
        {"gauss4", (12.0 + 6.0 * z + z * z) / (12.0 - 6.0 * z + z * z)},
        {"radau5", (60.0 + 24.0 * z + 3.0 * z * z) / (60.0 - 36.0 * z + 9.0 * z * z - z * z * z)}};
    for (const auto& [id, factor] : factors) {
      const Point found = Stepper(start(id), linear(2.0 * z), state(1)).run(0.5).x();
      EXPECT_LT(std::abs(found - factor), 1e-10 * std::abs(factor)) << id << " at " << z;
    }
  }
}

TEST(Growth, TwoStepMethodsStartThenFollowTheirRecurrences) {
  const Point z(-0.3, 0.6);
  Stepper adams(start("adams-bashforth2"), linear(z), state(1));
  const Point heun = exponential_series(z, 2);
  EXPECT_LT(std::abs(adams.run(1).x() - heun), 1e-15);
  EXPECT_LT(std::abs(adams.run(1 + 1e-14).x() - (heun + z * (1.5 * heun - 0.5))), 1e-13);
  const Point before = adams.x();
  EXPECT_LT(std::abs(adams.run(0.5).x() - before * exponential_series(z / 2.0, 2)), 1e-15);

  Stepper bdf(start("bdf2"), linear(z), state(1));
  const Point trapezoid = (2.0 + z) / (2.0 - z);
  EXPECT_LT(std::abs(bdf.run(1).x() - trapezoid), 1e-14);
  const Point second = (4.0 * trapezoid - 1.0) / (3.0 - 2.0 * z);
  EXPECT_LT(std::abs(bdf.run(1).x() - second), 1e-14);
  bdf.memory.forget();
  EXPECT_LT(std::abs(bdf.run(1).x() - second * trapezoid), 1e-14);
}

// On x'' = -x a step is a 2 × 2 matrix. Starting at x = 1, v = i puts its columns in the two axes.
TEST(Growth, MechanicalMethodsMatchTheirTraceAndDeterminant) {
  const double h = 0.7;
  const double s = h * h;
  const double w = 1 / (2 - std::cbrt(2.0));
  const double m = 1 - 2 * w;
  const std::map<std::string, std::pair<double, double>> expected{
      {"taylor", {2 - s / 2, 1 + s / 2}},
      {"symplectic-euler", {2 - s, 1}},
      {"verlet", {2 - s, 1}},
      {"predictor-corrector", {2 - s + s * s / 8, 1 - s * s / 8}},
      {"yoshida4", {2 - s + s * s / 12 - s * s * s * w * w * w * m * (w + m) * (w + m) / 4, 1}}};
  for (const auto& [id, invariants] : expected) {
    Stepper stepper(start(id), spring(1), state(1, {0, 1}));
    const Point x = stepper.run(h).x();
    const Point v = stepper.v();
    EXPECT_NEAR(x.real() + v.imag(), invariants.first, 1e-14) << id;
    EXPECT_NEAR(x.real() * v.imag() - x.imag() * v.real(), invariants.second, 1e-14) << id;
  }
}

struct Problem {
  const char* name;
  PlaneSystem system;
  std::function<ode::Vector(double)> exact;
};

std::vector<Problem> problems() {
  const auto kepler = [](double t) {  // Eccentricity 0.3, from the far end.
    double e = t + std::numbers::pi;
    for (int i = 0; i < 60; ++i) e = t + std::numbers::pi + 0.3 * std::sin(e);
    const double b = std::sqrt(0.91);
    return state({std::cos(e) - 0.3, b * std::sin(e)},
                 Point(-std::sin(e), b * std::cos(e)) / (1 - 0.3 * std::cos(e)));
  };
  const auto damped = [](double t) {
    const Point lambda(-0.6, 0.8);
    return state(std::exp(lambda * t), lambda * std::exp(lambda * t));
  };
  return {{"nonlinear",
           PlaneSystem::motion([](Point x, Point, double) { return -x / std::pow(std::abs(x), 3); }, false),
           kepler},
          {"damped", spring(1, 1.2), damped},
          {"driven",
           PlaneSystem::motion([](Point x, Point, double t) { return -x - 3 * std::cos(2 * t); }, false),
           [](double t) { return state(std::cos(2 * t), -2 * std::sin(2 * t)); }},
          {"flow", PlaneSystem::flow([](Point x, double t) { return -2 * t * x * x; }),
           [](double t) { return state(1.0 / (t * t + Point(1, 0.5))); }}};
}

TEST(Order, EveryMethodHasItsOrderAndNoMore) {
  for (const Problem& problem : problems()) {
    for (const Method& method : builtin_methods()) {
      if (method.needs_acceleration && !problem.system.second_order()) continue;
      const auto error = [&](int steps) {
        Stepper stepper(method.make({}), problem.system, problem.exact(0));
        return ode::scaled_error(problem.exact(2.5), stepper.run(2.5 / steps, steps).u, 1);
      };
      const int steps = method.order < 4 ? 512 : 64;
      const int order = method.id == "yoshida4" && problem.system.depends_on_velocity() ? 3 : method.order;
      EXPECT_NEAR(std::log2(error(steps) / error(2 * steps)), order, 0.3)
          << method.id << ", " << problem.name;
    }
  }
}

TEST(Order, ErrorEstimatesShrinkAsDeclared) {
  for (const Method& method : builtin_methods()) {
    if (!method.adaptive()) continue;
    const auto estimate = [&](double h) {
      return Stepper(method.make({.tolerance = 1}), spring(1, 1.2), state(1, 0.3)).run(h).outcome.error;
    };
    EXPECT_NEAR(std::log2(estimate(0.02) / estimate(0.01)), method.estimate_order, 0.1) << method.id;
  }
}

TEST(Cost, AUsualStepTakesTheDeclaredEvaluations) {
  const auto cost = [](const Method& method, double drag) {
    Stepper stepper(method.make({.tolerance = 1}), spring(4, drag), state(1, 0.5));
    const std::uint64_t first = stepper.run(0.125).f.evaluations();
    return static_cast<int>(stepper.run(0.125).f.evaluations() - first);
  };
  for (const Method& method : builtin_methods()) EXPECT_EQ(cost(method, 0), method.evaluations) << method.id;
  EXPECT_EQ(cost(*find_builtin("verlet"), 1), 2);
  EXPECT_EQ(cost(*find_builtin("yoshida4"), 1), 6);
}

TEST(Memory, OneStepMethodsGiveTheSameWithoutIt) {
  for (const Problem& problem : problems()) {
    for (const Method& method : builtin_methods()) {
      if (method.two_step() || (method.needs_acceleration && !problem.system.second_order())) continue;
      Stepper remembering(method.make({}), problem.system, problem.exact(0));
      Stepper forgetting(method.make({}), problem.system, problem.exact(0));
      forgetting.run(0.125).memory.forget();
      EXPECT_LT(ode::scaled_error(remembering.run(0.125, 2).u, forgetting.run(0.125).u, 1), 1e-15)
          << method.id;
    }
  }
}

TEST(PredictorCorrector, MatchesTheWorkedExample) {
  Stepper stepper(start("predictor-corrector"), spring(1000), state(10, 0));
  EXPECT_NEAR(stepper.run(0.001, 10000).x().real(), -4.53809326557, 1e-10);
  EXPECT_NEAR(stepper.v().real(), -281.568158418, 1e-8);
  EXPECT_NEAR(stepper.run(0.001).x().real(), -4.817, 1e-3);
}

TEST(PredictorCorrector, ConvergesToTheTrapezoidOrSaysThatItCannot) {
  const ode::Options converge{.tolerance = 1e-14, .corrections = ode::Options::until_converged};
  Stepper stepper(start("predictor-corrector", converge), spring(1), state(1, 0));
  EXPECT_NEAR(stepper.run(1).x().real(), 0.6, 1e-13);
  EXPECT_NEAR(stepper.v().real(), -0.8, 1e-13);
  EXPECT_THROW(stepper.run(2.1), std::runtime_error);
}

TEST(Taylor, IsExactUnderGravity) {
  const auto gravity = PlaneSystem::motion([](Point, Point, double) { return Point(0, -10); }, false);
  EXPECT_EQ(Stepper(start("taylor"), gravity, state(0, {3, 4})).run(0.5, 4).x(), Point(6, -12));
}

TEST(Invariants, ImplicitSymmetricMethodsKeepASpringsEnergyAtAnyStep) {
  for (const char* id : {"trapezoid", "implicit-midpoint", "gauss4"}) {
    Stepper stepper(start(id), spring(1e4), state(1, 0));
    stepper.run(0.37, 1000);
    EXPECT_NEAR(1e4 * std::norm(stepper.x()) + std::norm(stepper.v()), 1e4, 1e-6) << id;
  }
}

TEST(Radau, TakesALongStepOverAFastTransient) {
  Stepper stepper(start("radau5"), linear(-1e9), state(1));
  EXPECT_LT(stepper.run(1).outcome.error, 1);
  EXPECT_LT(std::abs(stepper.x()), 1e-8);
}

TEST(StepSize, FollowsTheErrorWithinBounds) {
  EXPECT_DOUBLE_EQ(ode::next_step_size(1, 32, 5), 0.45);
  EXPECT_DOUBLE_EQ(ode::next_step_size(1, 0, 5), 5);
  for (const double hopeless : {1e30, HUGE_VAL, std::nan("")})
    EXPECT_DOUBLE_EQ(ode::next_step_size(1, hopeless, 5), 0.2);
}

}  // namespace
}  // namespace phasebox::integrators
