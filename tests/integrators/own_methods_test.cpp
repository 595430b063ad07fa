#include "integrators/own_methods.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "integrators/measure.hpp"
#include "integrators/order_conditions.hpp"
#include "support/plane_system.hpp"

namespace phasebox::integrators {
namespace {

using test::PlaneSystem;
using test::Point;
using test::state;
using test::Stepper;
using testing::HasSubstr;
using Lines = std::vector<std::string>;
using Rows = std::vector<std::vector<double>>;

Method typed(const Lines& lines) { return typed_method("mine", lines, {{"k", 40}, {"theta", 0.5}}); }

ode::Vector run(const Method& method) {
  const auto system =
      PlaneSystem::motion([](Point x, Point v, double t) { return -x * std::abs(x) - 0.3 * v + t; }, true);
  return Stepper(method.make({}), system, state({1, 0.2}, {-0.4, 0.9})).run(0.125, 16).u;
}

double gap(const Method& method, std::string_view builtin) {
  return ode::scaled_error(run(method), run(*find_builtin(builtin)), 1);
}

const Lines verlet{"a0 = a(x, v, t)", "x = x + h*v + h^2/2*a0", "a1 = a(x, v + h*a0, t + h)",
                   "v = v + h/2*(a0 + a1)"};

TEST(Typed, GivesWhatTheBuiltInMethodsGive) {
  EXPECT_EQ(gap(typed(verlet), "verlet"), 0);
  EXPECT_EQ(gap(typed({"a = a(x, v, t)", "", "v = v + a*dt  # kick", "x = x + h*v"}), "symplectic-euler"), 0);
  EXPECT_LT(gap(typed({"k = f(x, t)", "half = theta*h", "v = f(x − −k·half, t + half)",
                       "x = -(-x - (v/2)*(1 + 1)*h)"}),
                "midpoint"),
            1e-15);
  EXPECT_LT(gap(typed({"k1 = f(x, t)", "k2 = f(x + h/2*k1, t + h/2)", "k3 = f(x + h*k2/2, t + h/2)",
                       "k4 = f(x + h*k3, t + h)", "x = x + h*(k1 + 2*(k2 + k3) + k4)/sqrt(36)"}),
                "rk4"),
            1e-15);
}

TEST(Typed, StartsEachStepWithTheParametersAfresh) {
  EXPECT_EQ(gap(typed({"theta = 2*theta", "s = f(x, t)", "x = x + theta*h*s"}), "euler"), 0);
}

TEST(Typed, EvaluatesInsideAFormula) {
  EXPECT_EQ(gap(typed({"v = v + h*a(x, v, t)", "x = x + h*v"}), "symplectic-euler"), 0);
  const Method heun = typed({"x = x + h/2*(f(x, t) + f(x + h*f(x, t), t + h))"});
  EXPECT_LT(gap(heun, "heun"), 1e-15);
  EXPECT_EQ(heun.evaluations, 3);
  EXPECT_THROW(typed(Lines(101, "x = f(x, t) + f(x, t)")), expr::StepError);
}

TEST(Typed, RemembersWhatItsStartSets) {
  // With this slope for the one before, the first step is Heun's, as the built-in method's is.
  const Method adams = typed_method("mine", Lines{"k = f(x, t)", "x = x + h/2*(3*k - old)", "old = k"}, {},
                                    Lines{"k = f(x, t)", "old = 2*k - f(x + h*k, t + h)"});
  EXPECT_LT(gap(adams, "adams-bashforth2"), 1e-14);
  EXPECT_EQ(std::tuple(adams.order, adams.evaluations, adams.start->kept_vectors),
            std::tuple(2, 1, Lines{"old"}));

  const Method counting =
      typed_method("mine", Lines{"x = x + h*f(x, n*h)", "n = n + 1"}, {}, Lines{"n = round(t/h)"});
  EXPECT_EQ(gap(counting, "euler"), 0);
}

TEST(Typed, StartsAgainWhenTheStepChanges) {
  const Method method = typed_method("mine", Lines{"x = x + h0*f(x, t)"}, {}, Lines{"h0 = h"});
  const auto system = PlaneSystem::motion([](Point, Point, double) { return Point(0); }, false);
  Stepper stepper(method.make({}), system, state({0, 0}, {1, 0}));
  stepper.run(0.5, 2);
  EXPECT_EQ(stepper.run(0.25, 2).u[0], 1.5);
}

TEST(Typed, SaysWhichListHoldsAMistake) {
  try {
    typed_method("mine", Lines{"k = f(x, t)", "x = x + h*k"}, {}, Lines{"", "old = k"});
    ADD_FAILURE();
  } catch (const expr::StepError& error) {
    EXPECT_EQ(std::tuple(error.in_start, error.line), std::tuple(true, 1U));
  }
}

TEST(Typed, IsMeasured) {
  const Method good = typed(verlet);
  EXPECT_EQ(std::tuple(good.order, good.evaluations, good.symplectic, good.needs_acceleration),
            std::tuple(2, 2, true, true));

  const Method euler = typed({"s = f(x, t)", "x = x + h*s"});
  EXPECT_EQ(std::tuple(euler.order, euler.symplectic, euler.needs_acceleration), std::tuple(1, false, false));

  Lines naive = verlet;
  naive[2] = "a1 = a(x, v, t + h)";
  EXPECT_THAT(typed(naive).expect, HasSubstr("2 where forces depend on position alone, but 1 under drag"));
  EXPECT_EQ(typed({"k1 = f(x, t)", "k2 = f(x + h/2*k1, t)", "x = x + h*k2"}).order, 1);
  EXPECT_EQ(typed({"s = f(x, t)", "x = x + 0.99*h*s"}).order, 0);
  EXPECT_EQ(typed({"x = x/(h - h)"}).order, 0);
}

TEST(Measure, AgreesWithEveryBuiltInDescriptor) {
  for (const Method& method : builtin_methods()) {
    if (method.id == "radau5") continue;  // It refuses the long steps that the measurement starts with.
    EXPECT_EQ(measure_order(method, Forces::of_position), method.order) << method.id;
    // With no springs to relax, a position-based step is symplectic Euler.
    EXPECT_EQ(keeps_areas(method), method.symplectic || method.position_based) << method.id;
  }
}

TEST(Typed, MarksEachMistakeWhereItIs) {
  const std::vector<std::array<std::string, 3>> cases{
      {"x = x + h*vel", "vel", "unknown name"},
      {"x = x + h*a", "a", "evaluate it first"},
      {"x = x + v*a(x, v, t)", "v*a(x, v, t)", "cannot be multiplied"},
      {"b = a(x, v, t) 2", "2", "operator is missing"},
      {"b = a(x, v)", "a(x, v)", "3 arguments"},
      {"b = a()", "a()", "3 arguments"},
      {"b = a(x, h, t)", "h", "must be a vector"},
      {"b = a(x, v, h*v)", "h*v", "must be a time"},
      {"b = a(x, v, t + v)", "t", "cannot be added"},
      {"b = a(x, v, t", "(", "never closed"},
      {"b = f(x, t)", "f", "not both"},
      {"x = x + h", "h", "cannot be added"},
      {"x = x + v*a0", "v*a0", "cannot be multiplied"},
      {"x = x + h/v", "v", "divided by a vector"},
      {"x = x + sin(v)", "sin(v)", "take numbers"},
      {"x = x + v^2", "v^2", "take numbers"},
      {"x = t > 1 ? x : v", "t > 1 ? x : v", "compared"},
      {"v = 0", "v", "is a vector"},
      {"t = t + h", "t", "cannot be assigned"},
      {"x += h*v", "x +", "a line is"},
      {"x =", "=", "missing"}};
  for (const auto& [line, marked, words] : cases) {
    try {
      typed({"a0 = a(x, v, t)", line, "x = x"});
      ADD_FAILURE() << line;
    } catch (const expr::StepError& error) {
      EXPECT_EQ(error.line, 1U) << line;
      EXPECT_EQ(line.substr(error.offset, error.length), marked) << line;
      EXPECT_THAT(error.what(), HasSubstr(words)) << line;
    }
  }
  EXPECT_THROW(typed({}), expr::StepError);
  EXPECT_THROW(typed({"a0 = a(x, v, t)"}), expr::StepError);
}

TEST(Typed, RunsOrRefusesAnyJumbleOfItsWords) {
  const Lines words{"x", "v", "h", "t", "a0", "k", "2", "a(", "f(", "sin(", "(",
                    ")", ",", "+", "-", "*",  "/", "^", "?",  ":",  "="};
  std::mt19937 random(3);
  int accepted = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string line = random() % 2 == 0 ? "x =" : "w =";
    for (auto count = 1 + random() % 7; count > 0; --count) line += " " + words[random() % words.size()];
    try {
      EXPECT_EQ(run(typed({"a0 = a(x, v, t)", line, "x = x"})).size(), 6U);
      ++accepted;
    } catch (const expr::StepError& error) {
      EXPECT_LE(error.offset + error.length, line.size()) << line;
    }
  }
  EXPECT_GT(accepted, 200);
}

struct Known {
  Rows a;
  std::vector<double> b;
  int order;
  std::string twin;
};

TEST(Tableau, HasTheOrderOfTheLiteratureAndStepsAsItsTwin) {
  const double r3 = std::sqrt(3.0) / 6;
  const double r15 = std::sqrt(15.0);
  const double g = 0.5 + r3;
  const std::vector<Known> all{
      {{{0}}, {1}, 1, "euler"},
      {{{1}}, {1}, 1, "backward-euler"},
      {{{0, 0}, {0.5, 0.5}}, {0.5, 0.5}, 2, "trapezoid"},
      {{{0, 0}, {2. / 3, 0}}, {0.25, 0.75}, 2, ""},
      {{{g, 0}, {1 - 2 * g, g}}, {0.5, 0.5}, 3, ""},
      {{{0, 0, 0, 0}, {0.5, 0, 0, 0}, {0, 0.5, 0, 0}, {0, 0, 1, 0}},
       {1. / 6, 1. / 3, 1. / 3, 1. / 6},
       4,
       "rk4"},
      {{{0.25, 0.25 - r3}, {0.25 + r3, 0.25}}, {0.5, 0.5}, 4, "gauss4"},
      {{{1. / 6, -1. / 6, 0}, {1. / 6, 1. / 3, 0}, {1. / 6, 5. / 6, 0}}, {1. / 6, 2. / 3, 1. / 6}, 4, ""},
      {{{5. / 36, 2. / 9 - r15 / 15, 5. / 36 - r15 / 30},
        {5. / 36 + r15 / 24, 2. / 9, 5. / 36 - r15 / 24},
        {5. / 36 + r15 / 30, 2. / 9 + r15 / 15, 5. / 36}},
       {5. / 18, 4. / 9, 5. / 18},
       6,
       ""}};
  for (const Known& known : all) {
    const Method method = tableau_method("mine", known.a, known.b);
    EXPECT_EQ(method.order, known.order);
    EXPECT_EQ(measure_order(method, Forces::of_velocity_too), known.order);
    EXPECT_EQ(method.symplectic, keeps_areas(method)) << method.formula;
    if (known.twin.empty()) continue;
    EXPECT_LT(gap(method, known.twin), 1e-13) << known.twin;
    EXPECT_EQ(method.implicit, find_builtin(known.twin)->implicit);
  }
}

TEST(Tableau, SaysWhichConditionItMisses) {
  EXPECT_EQ(order_of({{0, 0}, {1, 0}}, {0.5, 0.4}).obstacle, "Σ b is 0.9, not 1");
  EXPECT_EQ(order_of({{0, 0}, {2. / 3, 0}}, {0.25, 0.75}).obstacle, "Σ b (A c) is 0, not 1/6");
}

}  // namespace
}  // namespace phasebox::integrators
