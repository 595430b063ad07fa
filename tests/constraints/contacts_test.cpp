// Impacts and rest that act through rods, and the contacts of xpbd.

#include <gtest/gtest.h>

#include <cmath>

#include "constraints/rigs.hpp"
#include "sim/open.hpp"

namespace phasebox::testing_support {
namespace {

TEST(RodsAndWalls, APendulumThatHitsAWallSwingsBackToItsHeight) {
  // The wall meets the path at a slant, so the rod takes part of the blow.
  const std::string scene =
      hanging("dt = 0.002", rod_pendulum(1.2) + "wall = [{ point = [0, -1.08], normal = [1, 1] }]");
  for (const char* method : {"rk4", "rattle", "trapezoid"}) {
    for (const auto mode : {scene::ContactMode::caution, scene::ContactMode::swept}) {
      Ran ran(scene, 0.8, method, mode);
      ASSERT_EQ(ran.events.size(), 1U) << method;
      double highest = -1;
      while (ran.lane.step(1.4)) highest = std::max(highest, ran.x().y);
      EXPECT_NEAR(highest, -std::cos(1.2), 3e-3) << method << ", mode " << static_cast<int>(mode);
      EXPECT_LT(ran.lane.constraint_error().value(), 1e-10) << method;
    }
  }
}

TEST(RodsAndWalls, ABobLeansOnAWallAndStaysThere) {
  const std::string scene =
      hanging("", rod_pendulum(1) + "wall = [{ point = [0.55, 0], normal = [1, 0], restitution = 0 }]");
  for (const char* method : {"rk4", "rattle", "backward-euler", "xpbd"}) {
    Ran ran(scene, 3, method);
    EXPECT_LT(glm::distance(ran.x(), Vec3(0.6, -0.8, 0)) + glm::length(ran.v()), 2e-3) << method;
    EXPECT_NEAR(ran.state().dissipated, gravity * (0.8 - std::cos(1)), 0.25) << method;
  }
}

TEST(RodsAndWalls, ALadderSlidesDownUntilItLeavesTheWallAtTwoThirdsOfItsHeight) {
  Ran ran(hanging("dt = 0.002",
                  R"(particle = [{ position = [0, 0.96], radius = 0 }, { position = [0.28, 0], radius = 0 }]
rod = [{ from = "p1", to = "p2" }]
wall = [{ point = [0, 0], normal = [1, 0], restitution = 0 }, { point = [0, 0], normal = [0, 1], restitution = 0 }])"),
          0);
  while (ran.v().x < 1e-4 && ran.lane.step(3)) continue;
  EXPECT_NEAR(ran.x().y, 0.64, 0.015);
  EXPECT_NEAR(ran.lane.energy().total, ran.lane.energy().initial, 1e-3);
}

TEST(RodsAndWalls, TheCradlesLastBallRisesAsHighAsTheFirstBegan) {
  Ran ran(elements::make_model(sim::open_builtin("cradle-on-rods").scene()), 1.035);
  EXPECT_NEAR(ran.x(4).y, 1 - std::cos(0.7), 1e-3);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_LT(ran.x(i).y, 1e-4) << i;
}

TEST(RodsAndWalls, ACarriedPivotsWorkIsBooked) {
  Ran ran(hanging("dt = 0.002",
                  "particle = [{ path = ['0.2*sin(3*t)', 0] }, { position = [0, -1] }]\nrod = [{ from = "
                  "'p1', to = 'p2' }]"),
          3);
  EXPECT_GT(std::abs(ran.state().work), 0.5);
  EXPECT_NEAR(ran.lane.energy().error(), 0, 1e-6);
}

TEST(XpbdContacts, NeverBounceNorLetThrough) {
  Ran ran(hanging("dt = 0.02",
                  "particle = [{ position = [0, 1], velocity = [0, -300] }]\nwall = [{ from = [-1, 0], to = "
                  "[1, 0] }]"),
          1, "xpbd");
  EXPECT_NEAR(ran.x().y, 0.05, 1e-3);
  EXPECT_NEAR(ran.v().y, 0, 1e-6);
}

TEST(XpbdContacts, FrictionStopsASlideInCoulombsDistance) {
  Ran ran(hanging("dt = 0.001",
                  "particle = [{ position = [0, 0.05], velocity = [2, 0] }]\nwall = [{ point = [0, 0], "
                  "normal = [0, 1], friction = 0.5 }]"),
          1, "xpbd");
  EXPECT_NEAR(ran.x().x, 4 / (2 * 0.5 * gravity), 3e-3);
  EXPECT_NEAR(ran.state().dissipated, 2, 0.02);
}

TEST(XpbdContacts, TheClothStaysOnTheBall) {
  Ran ran(elements::make_model(sim::open_builtin("draped-cloth").scene()), 1.5);
  double highest = 0;
  for (std::size_t i = 0; i < ran.lane.model().size(); ++i) {
    highest = std::max(highest, ran.x(i).y);
    EXPECT_GT(glm::distance(ran.x(i), Vec3(0, 0.6, 0)), 0.41) << i;
  }
  EXPECT_NEAR(highest, 1.012, 0.02);
}

}  // namespace
}  // namespace phasebox::testing_support
