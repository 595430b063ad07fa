// Rods and wires against closed forms, and against the same motion in other coordinates.

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <numbers>

#include "analysis/stability.hpp"
#include "constraints/rigs.hpp"
#include "ode/newton_matrix.hpp"

namespace phasebox::testing_support {
namespace {

using testing::HasSubstr;

/// RK4 with tiny steps on y' = f(y), written apart from the program.
template <std::size_t N, class F>
std::array<double, N> integrated(std::array<double, N> y, double until, const F& f) {
  constexpr int steps = 20'000;
  const double h = until / steps;
  const auto plus = [](std::array<double, N> a, double c, const std::array<double, N>& b) {
    for (std::size_t i = 0; i < N; ++i) a[i] += c * b[i];
    return a;
  };
  for (int step = 0; step < steps; ++step) {
    const auto k1 = f(y);
    const auto k2 = f(plus(y, h / 2, k1));
    const auto k3 = f(plus(y, h / 2, k2));
    const auto k4 = f(plus(y, h, k3));
    y = plus(plus(plus(plus(y, h / 6, k1), h / 3, k2), h / 3, k3), h / 6, k4);
  }
  return y;
}

/// 4 K(sin(angle/2)) / ω, with the elliptic integral by the arithmetic-geometric mean.
double pendulum_period(double angle) {
  double a = 1;
  double b = std::cos(angle / 2);
  for (int i = 0; i < 10; ++i) std::tie(a, b) = std::pair((a + b) / 2, std::sqrt(a * b));
  return 2 * std::numbers::pi / (a * std::sqrt(gravity));
}

TEST(Rod, APendulumHasThePeriodOfTheEllipticIntegral) {
  for (const double angle : {0.2, 1.5, 3.0}) {
    for (const char* mode : {"project", "multiplier", "baumgarte"}) {
      Ran ran(hanging(fmt::format("dt = 0.002, constraints = '{}'", mode), rod_pendulum(angle)),
              pendulum_period(angle) / 4);
      EXPECT_LT(glm::distance(ran.x(), Vec3(0, -1, 0)), 1e-8) << mode << " from " << angle;
    }
  }
}

TEST(Rod, EveryMethodSwingsAPendulumInEveryMode) {
  for (const integrators::Method& method : integrators::builtin_methods()) {
    for (const char* mode : {"project", "multiplier", "baumgarte", "penalty"}) {
      Ran ran(hanging(fmt::format("dt = 0.002, tolerance = 1e-5, constraints = '{}'", mode), rod_pendulum(1)),
              pendulum_period(1) / 4, method.id);
      EXPECT_LT(glm::distance(ran.x(), Vec3(0, -1, 0)), mode == std::string("penalty") ? 0.1 : 0.02)
          << method.id << ", " << mode << ran.state().message;
      if (mode == std::string("project")) {
        EXPECT_LT(ran.lane.constraint_error().value(), 1e-12) << method.id;
      }
    }
  }
}

TEST(Rod, ADoublePendulumFollowsItsEquationsInAngles) {
  const auto angles = integrated<4>({std::numbers::pi / 2, std::numbers::pi, 0, 0}, 1.5, [](const auto& y) {
    const double d = y[0] - y[1];
    // Lagrange's equations, for masses 2 and 0.5 and lengths 1 and 0.5.
    const std::array<double, 3> mass{2.5, 0.25 * std::cos(d), 0.125};
    const double first = -0.25 * y[3] * y[3] * std::sin(d) - 2.5 * gravity * std::sin(y[0]);
    const double second = 0.25 * y[2] * y[2] * std::sin(d) - 0.25 * gravity * std::sin(y[1]);
    const double determinant = mass[0] * mass[2] - mass[1] * mass[1];
    return std::array{y[2], y[3], (first * mass[2] - second * mass[1]) / determinant,
                      (second * mass[0] - first * mass[1]) / determinant};
  });
  const Vec3 end(std::sin(angles[0]) + 0.5 * std::sin(angles[1]),
                 -std::cos(angles[0]) - 0.5 * std::cos(angles[1]), 0);
  for (const char* method : {"dopri5", "radau5"})
    EXPECT_LT(glm::distance(Ran(hanging("tolerance = 1e-10", two_rods), 1.5, method).x(1), end), 1e-6)
        << method;
}

TEST(Rod, ASlackChainLaidStraightComesToHangAsACatenary) {
  std::string text =
      "simulation = { dt = 0.01 }\nworld = { gravity = [0, -9.81], drag = 3 }\ngrid = [{ name = 'c', count = "
      "[19, 1], origin = [-0.9, 0] }]\nrod = [";
  // Between x = -1 and 1, y = cosh x - cosh 1 is 2 sinh 1 long.
  for (int i = 0; i < 20; ++i) {
    const auto end = [](int k) { return k < 0 ? "[-1, 0]" : k > 18 ? "[1, 0]" : fmt::format("'c_{}'", k); };
    text += fmt::format("{{ from = {}, to = {}, length = 'sinh(1)/10' }},\n", end(i - 1), end(i));
  }
  Ran ran(text + "]", 8, "rattle");
  for (std::size_t i = 0; i < 19; ++i)
    EXPECT_NEAR(ran.x(i).y, std::cosh(ran.x(i).x) - std::cosh(1), 2e-3) << i;
}

TEST(Rod, ASquareWithBothDiagonalsTurnsAsARigidBody) {
  const std::string square = R"(
simulation = { dt = 0.005 }
particle = [{ position = [1, 0], velocity = [0, 1] }, { position = [0, 1], velocity = [-1, 0] },
            { position = [-1, 0], velocity = [0, -1] }, { position = [0, -1], velocity = [1, 0] }]
rod = [{ from = "p1", to = "p2" }, { from = "p2", to = "p3" }, { from = "p3", to = "p4" }, { from = "p4", to = "p1" },
       { from = "p1", to = "p3" }, { from = "p2", to = "p4" }])";
  for (const char* method : {"rk4", "rattle", "trapezoid"})
    EXPECT_LT(glm::distance(Ran(square, 1, method).x(), Vec3(std::cos(1), std::sin(1), 0)), 1e-4) << method;
}

TEST(Rod, AClothPinnedAtTwoCornersHangsFromAStraightEdge) {
  const std::string cloth =
      "grid = [{ count = [5, 4], down = [0, 0, 0.1], rods = true, stiffness = 5, pin = 'corners' }]";
  // Nothing varies along the edge, so each column swings as one chain does.
  Ran chain(
      hanging("dt = 0.002", "grid = [{ count = [4, 1], across = [0, 0, 0.1], rods = true, pin = 'first' }]"),
      0.2);
  for (const char* method : {"rk4", "rattle", "trapezoid"}) {
    Ran ran(hanging("dt = 0.002", cloth), 0.2, method);
    EXPECT_LT(glm::distance(ran.x(2), Vec3(0.2, 0, 0)), 1e-14) << method;
    EXPECT_LT(glm::distance(ran.x(17), chain.x(3) + Vec3(0.2, 0, 0)), 1e-4) << method << ran.state().message;
  }
}

TEST(Rod, BackwardEulerFollowsASheetOfThemAsItFolds) {
  Ran ran(hanging("dt = '1/120'",
                  "grid = [{ count = [10, 10], down = [0, 0, 0.1], mass = 0.01, stiffness = 5, rods = true, "
                  "pinned = [[0, 0], [9, 3]] }]"),
          0.4, "backward-euler");
  EXPECT_EQ(ran.state().message, "");
  EXPECT_LT(ran.lane.energy().error(), 0);
}

TEST(Rod, ConditionsGiveWhatTheDenseJacobianGives) {
  Ran ran(hanging("dt = 0.005, constraints = 'baumgarte'",
                  "grid = [{ count = [30, 1], rods = true, pin = 'first' }]"),
          0.3);
  ode::System& system = ran.lane.system();
  ode::NewtonMatrix matrix;
  matrix.linearize(system, ran.state().u, 0);
  ASSERT_TRUE(matrix.factor(0.01));
  ode::Vector b(system.dimension());
  system.derivative(ran.state().u, 0, b);
  ode::Vector y = b;
  ASSERT_TRUE(matrix.solve(y));
  // (I - γJ) y, with J y by differences of f.
  std::array<ode::Vector, 2> slopes{b, b};
  ode::Vector at;
  system.derivative(at = ran.state().u + 1e-7 * y, 0, slopes[0]);
  system.derivative(at = ran.state().u - 1e-7 * y, 0, slopes[1]);
  EXPECT_LT(ode::max_norm(at = y - 0.01 / 2e-7 * (slopes[0] - slopes[1]) - b), 1e-5 * ode::max_norm(b));
}

TEST(Rod, AStartThatBreaksItIsPutOnItWeightedByMass) {
  Ran ran(
      "particle = [{ mass = 3, velocity = [4, 1] }, { position = [5, 0] }]\nrod = [{ from = 'p1', to = 'p2', "
      "length = 1 }]",
      0);
  EXPECT_LT(glm::distance(ran.x(0), Vec3(1, 0, 0)) + glm::distance(ran.x(1), Vec3(2, 0, 0)), 1e-14);
  EXPECT_LT(glm::distance(ran.v(1), Vec3(3, 0, 0)), 1e-14);
  EXPECT_NEAR(ran.lane.energy().initial, 4 * 9.0 / 2 + 3.0 / 2, 1e-13);
}

TEST(Rod, WhatCannotHoldIsRefusedWithItsLine) {
  EXPECT_THAT(refusal_of("[[particle]]\nposition = [1, 1]\n[[rod]]\nfrom = [0, 0]\nto = 'p1'\nlength = "
                         "1\n[[rod]]\nfrom = [5, 0]\nto = 'p1'\nlength = 1"),
              testing::ContainsRegex("^f:(3|7): the rods and wires cannot all hold: the rod between \"p1\""));
  EXPECT_THAT(refusal_of("[[particle]]\n[[wire]]\non = 'p1'\nexpr = 'x^2 + y^2 - 1'"),
              HasSubstr("f:2: the wire of \"p1\" has no gradient"));
  EXPECT_THAT(refusal_of("[[particle]]\n[[wire]]\non = 'p1'\nexpr = 'y - t'"),
              HasSubstr("a wire sees only x, y, z"));
  EXPECT_THAT(refusal_of("[[emitter]]\nname = 'e'\n[[rod]]\nfrom = [0, 1]\nto = 'e_0'"),
              HasSubstr("f:5: to is an emitter's particle"));
}

TEST(Wire, ABeadOnAParabolaFollowsItsEquationInX) {
  const auto end = integrated<2>({1, 0}, 2, [](const auto& y) {
    return std::array{y[1], -(2 * gravity + 4 * y[1] * y[1]) * y[0] / (1 + 4 * y[0] * y[0])};
  });
  for (const char* wire : {"y - x^2", "1e-9*(x^2 - y)*(2 + x)"}) {
    Ran ran(hanging("dt = 0.002",
                    fmt::format("particle = [{{ position = [1, 1] }}]\nwire = [{{ on = 'p1', expr = '{}' }}]",
                                wire)),
            2);
    EXPECT_LT(glm::distance(ran.x(), Vec3(end[0], end[0] * end[0], 0)), 1e-7) << wire;
  }
}

TEST(Wire, TwoMakeAHelixDownWhichABeadFallsAtHalfOfGravity) {
  Ran ran(hanging("dt = 0.002",
                  "particle = [{ position = [1, 0, 0] }]\nwire = [{ on = 'p1', expr = 'x - cos(y)' }, { on = "
                  "'p1', expr = 'z - sin(y)' }]"),
          1);
  EXPECT_NEAR(ran.x().y, -gravity / 4, 1e-8);
}

TEST(Modes, APenaltySagsByTheWeightOverItsStiffness) {
  for (const char* held :
       {"rod = [{ from = [0, 0], to = 'p1' }]", "wire = [{ on = 'p1', expr = '3*y + 3' }]"}) {
    Ran ran(hanging("dt = 0.1, constraints = 'penalty', penalty = 500",
                    std::string("particle = [{ position = [0, -1], mass = 2 }]\n") + held),
            5, "backward-euler");
    EXPECT_NEAR(ran.lane.constraint_error().value(), 2 * gravity / 500, 1e-10) << held;
  }
}

TEST(Modes, FeedbackDampsADriftCriticallyAndAMultiplierKeepsIt) {
  for (const auto& [mode, left] :
       {std::pair("baumgarte", 0.1 * (1 + 4) * std::exp(-4.0)), {"multiplier", 0.1}}) {
    Ran ran(hanging(fmt::format("dt = 0.002, feedback = 4, constraints = '{}'", mode), rod_pendulum(1)), 0);
    step::LaneState state = ran.state();
    ran.lane.model().positions(state.u).set(0, 1.1 * ran.x());
    ran.lane.restore(state);
    ran.go_to(1);
    EXPECT_NEAR(ran.lane.constraint_error().value(), left, 1e-8) << mode;
  }
}

TEST(Modes, EachHasItsOwnLargestStableStep) {
  const scene::Scene scene =
      elements::read(
          hanging("", rod_pendulum(0) +
                          R"(lane = [{ method = "verlet" }, { method = "rattle", constraints = "penalty" },
    { method = "verlet", constraints = "penalty" }, { method = "heun", constraints = "baumgarte", feedback = 400 }])"),
          "f")
          .scene();
  const analysis::Stability found = analysis::study_stability(scene, scene.lanes);
  EXPECT_NEAR(found.lanes[0].max_dt.value(), 2 / std::sqrt(gravity), 1e-6);
  EXPECT_NEAR(found.lanes[1].max_dt.value(), 2 / std::sqrt(gravity), 1e-6);
  EXPECT_NEAR(found.lanes[2].max_dt.value(), 2 / 100.0, 1e-6);
  EXPECT_LE(found.lanes[3].max_dt.value(), 2.0001 / 400);
}

TEST(Mouse, PullsThroughTheRods) {
  Ran ran(hanging("dt = 0.005", "grid = [{ count = [11, 1], rods = true, pin = 'first' }]"), 0.1);
  const auto hold_for_a_while = [&](std::uint32_t particle, const Vec3& place) {
    ran.lane.hold(particle, place);
    ran.go_to(ran.state().t + 0.2);
    EXPECT_EQ(ran.state().message, "");
    EXPECT_LT(ran.lane.constraint_error().value(), 1e-10);
  };
  hold_for_a_while(10, {0.5, -0.3, 0});
  EXPECT_LT(glm::distance(ran.x(10), Vec3(0.5, -0.3, 0)), 1e-4);
  hold_for_a_while(6, {0, 3, 0});
  EXPECT_LT(glm::distance(ran.x(6), Vec3(0, 0.6, 0)), 0.01);
  ran.lane.release({1, 1, 0});
  ran.go_to(ran.state().t + 0.05);
  const step::Energy energy = ran.lane.energy();
  EXPECT_LT(std::abs(energy.error()), 0.02 * std::abs(energy.work));
}

TEST(Mouse, GoesNoFurtherThanARopeAllows) {
  Ran ran(
      hanging("", "particle = [{ position = [0, -1] }]\nrod = [{ from = [0, 0], to = 'p1', slack = true }]"),
      0.1);
  ran.lane.hold(0, {3, 4, 0});
  EXPECT_LT(glm::distance(ran.x(), Vec3(0.6, 0.8, 0)), 1e-9);
  ran.lane.hold(0, {0.2, 0, 0});
  ran.go_to(0.3);
  EXPECT_EQ(ran.x(), Vec3(0.2, 0, 0));
}

}  // namespace
}  // namespace phasebox::testing_support
