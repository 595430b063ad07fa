// rattle, xpbd, baraff-witkin and boris.

#include <gtest/gtest.h>

#include <cmath>

#include "analysis/stability.hpp"
#include "constraints/rigs.hpp"
#include "sim/open.hpp"

namespace phasebox::testing_support {
namespace {

double distance_between(const Ran& one, const Ran& other) {
  ode::Vector difference;
  return ode::max_norm(difference = one.state().u - other.state().u);
}

TEST(Rattle, IsOfSecondOrder) {
  const Ran truth(hanging("tolerance = 1e-11", two_rods), 0.5, "dopri5");
  const auto error = [&](const char* dt) {
    return distance_between(Ran(hanging(dt, two_rods), 0.5, "rattle"), truth);
  };
  EXPECT_NEAR(std::log2(error("dt = 0.004") / error("dt = 0.002")), 2, 0.02);
}

TEST(Rattle, IsReversibleAndOnTheConstraints) {
  Ran ran(hanging("dt = 0.01, reverse_at = 1", two_rods), 2, "rattle");
  EXPECT_LT(glm::distance(ran.x(1), Vec3(1, 0.5, 0)) + glm::length(ran.v(1)), 1e-9);
  EXPECT_LT(ran.lane.constraint_error().value(), 1e-13);
  EXPECT_LE(ran.state().counts.evaluations, 202U);
}

TEST(Rattle, DoesNotDriftInEnergy) {
  Ran ran(hanging("dt = 0.1", rod_pendulum(1.5)), 0, "rattle");
  const auto worst_until = [&](double t) {
    double worst = 0;
    while (ran.lane.step(t)) worst = std::max(worst, std::abs(ran.lane.energy().error()));
    return worst;
  };
  const double early = worst_until(20);
  EXPECT_LT(worst_until(300), 1.01 * early);
}

TEST(Rattle, IsVerletWithNoConstraints) {
  const std::string scene =
      hanging("", "grid = [{ count = [3, 2], stiffness = 90, damping = 0.3, pin = 'first' }]");
  EXPECT_EQ(distance_between(Ran(scene, 1, "rattle"), Ran(scene, 1, "verlet")), 0);
}

TEST(Xpbd, IsBackwardEulerOnOneSpring) {
  for (const char* end : {"[0, 0]", "'p2'"}) {
    for (const int sweeps : {1, 5}) {
      const std::string scene =
          hanging(fmt::format("dt = 0.05, iterations = {}", sweeps),
                  fmt::format("particle = [{{ position = [0, -1.3], mass = 2 }}, {{}}]\nspring = [{{ from = "
                              "'p1', to = {}, stiffness = 300, damping = 2, rest_length = 1 }}]",
                              end));
      EXPECT_LT(distance_between(Ran(scene, 1, "xpbd"), Ran(scene, 1, "backward-euler")), 1e-11) << end;
    }
  }
}

TEST(Xpbd, ManySweepsSolveAChainOfSpringsAsBackwardEulerDoes) {
  // Long enough for the runs of the vector kernel, both along the rows and between them.
  const std::string scene =
      "simulation = { dt = 0.01, iterations = 200 }\nworld = { gravity = [3, 0] }\n"
      "grid = [{ count = [19, 1], stiffness = 4000, damping = 3, bending = 500, pin = 'first' },\n"
      "        { count = [9, 3], origin = [0, 1], across = [0, 0.1], down = [0.1, 0], stiffness = 4000, "
      "shear = false, pin = 'first-row' }]";
  // The springs between the rows tilt a little while the sweeps converge, and XPBD never quite undoes their
  // pull.
  EXPECT_LT(distance_between(Ran(scene, 0.1, "xpbd"), Ran(scene, 0.1, "backward-euler")), 1e-7);
}

TEST(Xpbd, OneSweepAStepFeedsNoWavesInALargeCloth) {
  for (const char* threads : {"stiffness = 1e9", "rods = true, stiffness = 1"}) {
    Ran ran(hanging("dt = '1/1200'", fmt::format("grid = [{{ count = [50, 50], across = [0.01, 0, 0], down = "
                                                 "[0, 0, 0.01], mass = 0.001, pin = 'first-row', {} }}]",
                                                 threads)),
            1, "xpbd");
    // It can gain no more speed than by falling until it hangs, with room for some stretch.
    EXPECT_LT(ran.lane.energy().kinetic, 2.5 * gravity * 0.3) << threads;
  }
}

TEST(Xpbd, IsLimitedOnlyByTheForcesThatAreNotSprings) {
  const auto limit = [](const std::string& more) {
    const scene::Scene scene = elements::read(
                                   "simulation = { methods = ['xpbd'] }\nparticle = [{ position = [1, 0] "
                                   "}]\nspring = [{ from = 'p1', to = [0, 0], stiffness = 1e8 }]\n" +
                                       more,
                                   "f")
                                   .scene();
    return analysis::study_stability(scene, scene.lanes).lanes[0].max_dt;
  };
  EXPECT_FALSE(limit(""));
  EXPECT_NEAR(limit("force = [{ value = [0, '-100*y'] }]").value(), 0.2, 1e-6);
}

TEST(BaraffWitkin, HoldsTheStiffClothThatLinearizedEulerLoses) {
  const std::string cloth = hanging("dt = '1/60'",
                                    "grid = [{ count = [16, 16], across = [0.01, 0, 0], down = [0, 0, 0.01], "
                                    "mass = 0.001, stiffness = 1e4, damping = 0.01, pin = 'first-row' }]");
  // Hanging straight down, its 16 columns have 15 masses each, at depths of 1 to 15 cm.
  EXPECT_NEAR(Ran(cloth, 2, "baraff-witkin").lane.energy().total, -16 * 0.001 * gravity * 0.01 * 120, 2e-3);
  EXPECT_GT(Ran(cloth, 0.5, "linearized-euler").lane.energy().total, 10);
}

TEST(BaraffWitkin, IsLinearizedEulerWhileEverySpringIsStretched) {
  const std::string scene = hanging("dt = 0.02",
                                    "particle = [{ position = [1, -1] }]\nspring = [{ from = 'p1', to = [0, "
                                    "0], stiffness = 20, rest_length = 0.2 }]");
  EXPECT_LT(distance_between(Ran(scene, 0.3, "baraff-witkin"), Ran(scene, 0.3, "linearized-euler")), 1e-13);
}

TEST(Boris, KeepsTheSpeedAndTurnsByTheKnownAngle) {
  Ran ran(
      "simulation = { dt = 0.7 }\nparticle = [{ velocity = [2, 0, 1] }]\nforce = [{ value = ['5*vy', "
      "'-5*vx'] }]",
      70, "boris");
  const double angle = -100 * 2 * std::atan(0.7 * 5 / 2);
  EXPECT_LT(glm::distance(ran.v(), Vec3(2 * std::cos(angle), 2 * std::sin(angle), 1)), 1e-12);
}

TEST(Names, AnAuthorsOwnMethodWinsOverANewerOne) {
  const scene::Document document = sim::checked_document(
      "particle = [{}]\nsimulation = { methods = ['boris'] }\nmethod = [{ name = 'boris', step = ['x = x + "
      "h*v', 'v = v + h*a(x, v, t)'] }]",
      "f");
  step::Lane lane(elements::make_model(document.scene()), document.scene().lanes[0]);
  EXPECT_EQ(lane.method().order, 1);
  EXPECT_EQ(source_of(lane.method()).text, "");
}

}  // namespace
}  // namespace phasebox::testing_support
