// Slipping, sticking and lifting off, and friction between particles.

#include <gtest/gtest.h>

#include "contacts/parts.hpp"

namespace phasebox::testing_support {
namespace {

const string coarse = "simulation = {dt = 0.1}\nworld = {gravity = [0, -10]}\n";

string pushed_block(const string& force, double friction, double vx = 0) {
  return coarse + ball(0, 0, vx, 0, 0) +
         plane(0, 1, fmt::format("restitution = 0\nfriction = {}", friction)) +
         fmt::format("[[force]]\nvalue = [{}]\n", force);
}

string rough_pairs(double restitution, double friction) {
  return fmt::format("contacts = {{particles = true, restitution = {}, friction = {}}}\n", restitution,
                     friction);
}

TEST(ChangesOfRest, ABlockSlipsWithinTheStep) {
  for (const char* method : {"rk4", "dopri5", "gauss4", "radau5", "bs3"}) {
    Ran block(pushed_block("'10*t', 0", 0.21), 1, method);
    EXPECT_NEAR(block.x().x, 10 * std::pow(0.79, 3) / 6, 2e-5) << method;
    EXPECT_LT(block.trials(), 100U) << method;
    EXPECT_NEAR(block.lane.energy().dissipated, 2.1 * block.x().x, 1e-6) << method;
  }
}

TEST(ChangesOfRest, ABallLiftsOffWithinTheStep) {
  EXPECT_NEAR(Ran(pushed_block("0, '10*t/0.23'", 0), 1).x().y, 10 / 0.23 * std::pow(0.77, 3) / 6, 2e-5);
}

TEST(ChangesOfRest, ASlideStopsWithinTheStep) {
  Ran slide(pushed_block("0, 0", 0.5, 1.17), 1);
  EXPECT_NEAR(slide.x().x, 1.17 * 1.17 / 10, 1e-6);
  EXPECT_EQ(slide.v(), Vec3(0));
}

TEST(ChangesOfRest, ACautionSeesASlideStopWhenItDoes) {
  for (int tenths = 10; tenths < 50; ++tenths) {
    const double speed = tenths / 10.0;
    const Ran slide("caution = [{expr = 'p1.vx <= 0'}]\n" + gravity + ball(0, 0.1, speed, 0) +
                        plane(0, 1, "friction = 0.2"),
                    3);
    ASSERT_FALSE(slide.events.empty()) << speed;
    EXPECT_NEAR(slide.events[0].t, speed / (0.2 * g), 1e-9) << speed;
  }
}

TEST(ChangesOfRest, ASlideTurnsRoundWithinTheStep) {
  // It slows at 3 + 2 until t = 0.234, and goes back at 3 - 2.
  EXPECT_NEAR(Ran(pushed_block("-3, 0", 0.2, 1.17), 1).x().x, 1.17 * 1.17 / 10 - 0.766 * 0.766 / 2, 2e-5);
}

TEST(ChangesOfRest, APushThatComesAndGoesWithinOneStepIsFound) {
  // Between t = 0.02 and 0.08 the push exceeds the friction by 1000 (0.03² - (t - 0.05)²), and it is 0 at
  // both ends of the step.
  const string push = "'1000*t*(0.1 - t)', 0";
  EXPECT_NEAR(Ran(pushed_block(push, 0.16), 0.1).v().x,
              1000 * (0.03 * 0.03 * 0.08 - (std::pow(0.05, 3) + std::pow(0.03, 3)) / 3), 1e-4);
}

TEST(ChangesOfRest, ASpringWithDryFrictionLosesTheSameReachInEachSwing) {
  // Each half swing is about a centre 0.15 towards where it came from: 1, -0.7, 0.4, -0.1, and there it
  // sticks.
  Ran block(coarse + ball(1, 0, 0, 0, 0) + plane(0, 1, "friction = 0.015") + "[[force]]\nvalue = ['-x', 0]",
            12);
  EXPECT_NEAR(block.x().x, -0.1, 2e-5);
  EXPECT_EQ(block.v(), Vec3(0));
}

TEST(ChangesOfRest, FrictionFollowsASlideThatCurves) {
  // On a slope with friction = tan(angle), a block that starts across it ends going down at half the speed.
  const string slope =
      "simulation = {dt = 0.05}\nworld = {gravity = [4, -10]}\n[[particle]]\nradius = 0\nvelocity = [0, 0, "
      "2]\n";
  EXPECT_NEAR(Ran(slope + plane(0, 1, "friction = 0.4"), 4).v().x, 1, 1e-5);
}

TEST(PairFriction, AGlancingBlowLosesWhatCoulombSays) {
  for (const scene::ContactMode mode : {caution, swept}) {
    // The normal impulse is 1, and the slip of 4 is too much for friction to stop.
    Ran hit(rough_pairs(1, 0.25) + ball(-0.2, 0, 1, 4) + ball(0, 0, 0, 0), 0.1, "", mode);
    EXPECT_LT(glm::distance(hit.v(0), Vec3(0, 3.75, 0)), 1e-12);
    EXPECT_LT(glm::distance(hit.v(1), Vec3(1, 0.25, 0)), 1e-12);
    EXPECT_NEAR(hit.lane.energy().dissipated, (16 - 3.75 * 3.75 - 0.25 * 0.25) / 2, 1e-12);
    Ran grip(rough_pairs(1, 0.25) + ball(-0.2, 0, 1, 0.2) + ball(0, 0, 0, 0), 0.1, "", mode);
    EXPECT_NEAR(grip.v(0).y, 0.1, 1e-12);
    EXPECT_NEAR(grip.v(1).y, 0.1, 1e-12);
  }
}

TEST(PairFriction, ABallStaysOnAnotherUpToTheAngleOfFriction) {
  for (const scene::ContactMode mode : {naive, caution, swept}) {
    const auto drop = [&](double friction) {
      const string scene = gravity + rough_pairs(0, friction) + ball(0, 0.1, 0, 0) +
                           ball(0.2 * std::sin(0.3), 0.1 + 0.2 * std::cos(0.3), 0, 0) +
                           plane(0, 1, "restitution = 0\nfriction = 1");
      return 0.1 + 0.2 * std::cos(0.3) - Ran(scene, 2, "", mode).x(1).y;
    };
    EXPECT_NEAR(drop(1.01 * std::tan(0.3)), 0, 1e-9);
    EXPECT_GT(drop(0.99 * std::tan(0.3)), 0.15);
  }
}

TEST(PairFriction, ARoughHeapStandsWhereASmoothOneSpreads) {
  const auto height = [](double friction) {
    string heap = gravity + rough_pairs(0, friction) + plane(0, 1, "restitution = 0\nfriction = 0.1");
    for (int row = 0; row < 8; ++row) {
      for (int i = 0; i < 8 - row; ++i) heap += ball(0.2 * i + 0.1 * row, 0.1 + std::sqrt(0.03) * row, 0, 0);
    }
    return Ran(heap, 3, "verlet", swept).x(35).y;
  };
  EXPECT_NEAR(height(0.7), 0.1 + 7 * std::sqrt(0.03), 5e-3);
  EXPECT_LT(height(0), 0.6);
}

TEST(Resting, WhatHasLandedTouches) {
  // It lands at t = 1, and only then feels the drag.
  Ran run(R"(world.gravity = [0, -2]
      simulation = {dt = 0.013, switches = true}
      particle = [{position = [0, 1.25], velocity = [3, 0], radius = 0.25}]
      wall = [{point = [0, 0], normal = [0, 1], restitution = 0}]
      force = [{value = ['y <= 0.25 ? -vx : 0', 0]}])",
          5);
  EXPECT_EQ(run.x().y, 0.25);
  EXPECT_NEAR(run.x().x, 6 - 3 * std::exp(-4), 1e-3);
  EXPECT_NEAR(run.lane.energy().error(), 0, 1e-6);
}

}  // namespace
}  // namespace phasebox::testing_support
