#include <gmock/gmock.h>

#include "contacts/parts.hpp"

namespace phasebox::testing_support {
namespace {

TEST(PositionBased, NothingBouncesAndNothingPassesThrough) {
  Ran shot(pairs(1) + ball(0, 0, 1000, 0, 0.01) + ball(0, 5, 500, 0, 0.01) + ball(1, 5, -500, 0, 0.01) +
               segment(3.5, -1, 3.5, 1),
           1, "xpbd");
  EXPECT_NEAR(shot.x(0).x, 3.49, 1e-9);
  EXPECT_NEAR(shot.x(1).x, 0.49, 1e-9);
  EXPECT_NEAR(shot.lane.energy().dissipated, 750'000, 1e-3);
}

TEST(PositionBased, FrictionIsCoulombs) {
  const auto slope = [](double friction) {
    return Ran("world = {gravity = [3, -10]}\n" + ball(0, 0.1, 0, 0) +
                   plane(0, 1, fmt::format("friction = {}", friction)),
               2, "xpbd")
        .v()
        .x;
  };
  EXPECT_NEAR(slope(0.31), 0, 1e-12);
  EXPECT_NEAR(slope(0.2), 2, 1e-9);
}

TEST(PositionBased, AMovingWallDoesWorkAndCanCrush) {
  Ran press(ball(1, 0, 0, 0) + plane(1, 0) + segment(2, -5, 2, 5, "motion = ['-t', 0]"), 1.5, "xpbd");
  EXPECT_NEAR(press.lane.energy().work, 1, 1e-9);
  EXPECT_NEAR(press.lane.energy().dissipated, 0.5, 1e-9);
  press.go_to(3);
  EXPECT_THAT(press.state().message, ::testing::HasSubstr("crushed"));
}

TEST(PositionBased, ASnapIsDissipatedWhereverInAStepItComes) {
  // The rope takes all of the speed of 1, in the step that ends the slack and in the next.
  for (const double start : {0.5, 0.501, 0.505, 0.509}) {
    Ran snap(ball(start, 0, 1, 0) + "[[rod]]\nfrom = [0, 0]\nto = 'p1'\nlength = 1\nslack = true", 1, "xpbd");
    EXPECT_NEAR(snap.lane.energy().dissipated, 0.5, 1e-3) << start;
  }
}

TEST(PositionBased, WhatItLosesOnASmoothBowlIsItsOwnError) {
  Ran bowl(ball(0, -1, 2, 0) + "[[wall]]\ncenter = [0, 0]\nradius = 1.1\ninside = true", 3, "xpbd");
  EXPECT_EQ(bowl.lane.energy().dissipated, 0);
  // A step that turns by φ keeps 1 - φ² of the speed, and at first φ is 0.02.
  EXPECT_NEAR(bowl.lane.energy().error(), 2 / (1 + 2 * 300 * 0.02 * 0.02) - 2, 0.005);
}

}  // namespace
}  // namespace phasebox::testing_support
