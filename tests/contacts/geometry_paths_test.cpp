// Round walls, moving walls, carried particles, and fast pairs.

#include <gmock/gmock.h>

#include "contacts/parts.hpp"

namespace phasebox::testing_support {
namespace {

using ::testing::HasSubstr;

string round_wall(double radius, const string& more = "") {
  return fmt::format("[[wall]]\ncenter = [0, 0]\nradius = {}\n{}\n", radius, more);
}

string carried(const string& path, double radius = 0.1) {
  return fmt::format("[[particle]]\nname = 'hand'\npath = [{}]\nradius = {}\n", path, radius);
}

class Moving : public BothModes {};
INSTANTIATE_TEST_SUITE_P(Contacts, Moving, ::testing::Values(caution, swept), BothModes::name);

TEST_P(Moving, TwoBulletsMeet) {
  for (const string& world : {string(), gravity}) {
    Ran shot = run(world + pairs(1) + ball(-3, 0, 1000, 0, 0.01) + ball(4, 0, -1000, 0, 0.01), 0.01);
    ASSERT_EQ(shot.events.size(), 1U);
    EXPECT_NEAR(shot.events[0].t, 6.98 / 2000, 1e-7);
    EXPECT_NEAR(shot.x(0).x, 0.49 - (10 - 3.49), 2e-4);
  }
}

TEST_P(Moving, ABulletPassesItsSpeedDownALineWithinOneStep) {
  string line = pairs(1) + ball(0, 0, 5000, 0, 0.01);
  for (int i = 1; i < 40; ++i) line += ball(i, 0, 0, 0, 0.01);
  Ran shot = run(line, 0.01);
  for (std::size_t i = 0; i < 39; ++i) EXPECT_NEAR(shot.x(i).x, static_cast<double>(i) + 0.98, 2e-4);
  EXPECT_NEAR(shot.v(39).x, 5000, 1e-9);
}

TEST_P(Moving, ABlowTravelsAlongARowTooLongToSolveAtOnce) {
  string row = pairs(1) + ball(-1, 0, 1, 0);
  for (int i = 0; i < 100; ++i) row += ball(0.2 * i, 0, 0, 0);
  Ran cradle = run(row, 1);
  EXPECT_NEAR(cradle.v(100).x, 1, 1e-9);
  EXPECT_NEAR(cradle.lane.energy().total, 0.5, 1e-9);
  EXPECT_EQ(cradle.lane.energy().dissipated, 0);
}

TEST_P(Moving, ABallLeavesASolidBallAtTwoThirdsOfTheHeightInAnyDirection) {
  Ran dome =
      run(gravity + "[[particle]]\nposition = [0, 1, 0]\nvelocity = [0.006, 0, 0.008]\nradius = 0.1\n" +
              round_wall(0.9),
          4);
  const double height = 2.0 / 3 + 1e-4 / (3 * g);
  EXPECT_NEAR(dome.v().z, 0.8 * height * std::sqrt(g * height), GetParam() == caution ? 5e-5 : 2e-3);
  EXPECT_NEAR(dome.lane.energy().error(), 0, 1e-5);
}

TEST_P(Moving, ARoundBilliardKeepsTheEnergyAndTheAngularMomentum) {
  for (const double speed : {1.0, 3000.0}) {
    Ran table = run(ball(0, 0.6, speed, 0, 0) + round_wall(1, "inside = true"), 100.4 * 1.6 / speed);
    EXPECT_EQ(table.events.size(), 100U);
    EXPECT_NEAR(glm::length(table.v()) / speed, 1, 1e-12);
    EXPECT_NEAR(glm::cross(table.x(), table.v()).z / speed, -0.6, 1e-6);
  }
}

TEST_P(Moving, ABallInABowlSwingsAsAPendulum) {
  // The period at an amplitude of 90° is 4 K(1/√2) √(l / g).
  const double period = 4 * 1.8540746773013719 / std::sqrt(g);
  Ran bowl = run(gravity + ball(0, -1, std::sqrt(2 * g), 0) + round_wall(1.1, "inside = true"), period);
  EXPECT_LT(glm::distance(bowl.x(), Vec3(0, -1, 0)), 2e-3);
  Ran circling = run(ball(0, -1, 2, 0) + round_wall(1.1, "inside = true"), 3);
  EXPECT_LT(glm::distance(circling.x(), Vec3(std::sin(6), -std::cos(6), 0)), 1e-6);
}

TEST_P(Moving, AWallOfAnyKindAndSpeedBatsABall) {
  for (const double speed : {3.0, 1e5}) {
    const string motion = fmt::format("restitution = 0.5\nmotion = ['{}*t - 1', 0]", speed);
    for (const string& wall : {segment(0, -1, 0, 1, motion), plane(1, 0, motion), round_wall(0.01, motion),
                               round_wall(2, "inside = true\n" + motion)}) {
      SCOPED_TRACE(wall);
      Ran bat = run(ball(0, 0, 0, 0, 0.01) + wall, 4 / speed);
      EXPECT_NEAR(bat.v().x / speed, 1.5, 1e-9);
      EXPECT_NEAR(bat.lane.energy().work / (speed * speed), 1.5, 1e-9);
      EXPECT_NEAR(bat.lane.energy().dissipated / (speed * speed), 0.375, 1e-9);
    }
  }
}

TEST_P(Moving, AWallThatStrikesAndIsBackWithinOneStepHits) {
  // It meets the ball at half its swing, where its speed is 100 π √3 / 2.
  Ran flick = run(ball(0.6, 0, 0, 0) + segment(0, -1, 0, 1, "motion = ['sin(100*pi*t)', 0]"), 0.01);
  EXPECT_NEAR(flick.v().x / (100 * std::numbers::pi * std::sqrt(3)), 1, 1e-3);
}

TEST_P(Moving, ALiftDoesTheWorkAndThrowsTheBallWhenItStops) {
  const string rider = gravity + ball(0, 0.1, 0, 0);
  Ran lift = run(rider + plane(0, 1, "motion = [0, 't^3']"), 1);
  EXPECT_NEAR(lift.x().y, 1.1, 1e-9);
  EXPECT_NEAR(lift.lane.energy().work, g + 4.5, 1e-5);
  EXPECT_EQ(lift.lane.energy().dissipated, 0);
  Ran thrown = run(rider + plane(0, 1, "motion = [0, 'min(t, 1.003)^2']"), 1.2);
  EXPECT_NEAR(thrown.v().y, 2.006 - 0.197 * g, GetParam() == caution ? 1e-3 : 0.1);
}

TEST_P(Moving, ABeltDragsABlockUpToItsSpeedAndHalfTheWorkIsLost) {
  Ran belt = run(gravity + ball(0, 0.1, 0, 0) + plane(0, 1, "friction = 0.4\nmotion = ['2*t', 0]"), 1);
  EXPECT_NEAR(belt.v().x, 2, 1e-12);
  EXPECT_NEAR(belt.x().x, 2 - 2 / (0.4 * g), 1e-4);
  EXPECT_NEAR(belt.lane.energy().work, 4, 1e-6);
  EXPECT_NEAR(belt.lane.energy().dissipated, 2, 1e-6);
}

TEST_P(Moving, ALiftCarriesAPile) {
  const string lift = "restitution = 0.2\nfriction = 0.3\nmotion = [0, '1 - cos(t)']";
  Ran load =
      run(gravity + pairs(0.2) + segment(0, 0, 1, 0, lift) + segment(0, 0, 0, 9, lift) +
              segment(1, 0, 1, 9, lift) + "[[cloud]]\ncount = 60\nmin = [0.06, 0.06]\nmax = [0.94, 1.3]",
          std::numbers::pi);
  for (std::size_t i = 0; i < 60; ++i) EXPECT_GT(load.x(i).y, 2.049);
  EXPECT_NEAR(load.lane.energy().work / (60 * g * 2), 1, 0.04);
  EXPECT_NEAR(load.lane.energy().error() / (60 * g * 2), 0, 0.01);
}

TEST_P(Moving, WhatIsCrushedStallsTheLane) {
  const string crowd =
      "[[cloud]]\ncount = 80\nmin = [0.06, 0.06]\nmax = [1.9, 0.94]\n" + plane(0, 1) + segment(0, 1, 9, 1);
  for (const double restitution : {0.0, 0.5, 1.0}) {
    const string soft = fmt::format("restitution = {}\n", restitution);
    const string press = plane(1, 0, soft) + segment(2, -5, 2, 5, soft + "motion = ['-t', 0]");
    Ran one = run(ball(1, 0, 0, 0) + press, 3);
    EXPECT_EQ(one.state().status, Status::stalled) << restitution;
    EXPECT_THAT(one.state().message, HasSubstr("\"p1\" is being crushed"));
    EXPECT_NEAR(one.state().t, 1.8, 0.011);
    if (restitution == 1) continue;
    // Even the closest packing needs 0.69 of the width, and the loosest jam leaves less than 0.9.
    Ran many = run(pairs(restitution).append(press).append(crowd), 3);
    EXPECT_THAT(many.state().message, HasSubstr("crushed"));
    EXPECT_NEAR(2 - many.state().t, 0.79, 0.12);
    // In the last step a ball may be squeezed into a neighbour, but none has been pushed through another.
    for (std::size_t i = 0; i < 80; ++i) {
      for (std::size_t j = 0; j < i; ++j) ASSERT_GT(glm::distance(many.x(i), many.x(j)), 0.075);
    }
  }
}

TEST_P(Moving, AMotionThatJumpsOrEndsIsNamed) {
  EXPECT_THAT(run(ball(1, 0, 0, 0) + plane(1, 0, "motion = ['2*(t > 0.505)', 0]"), 1).state().message,
              HasSubstr("jumps into"));
  EXPECT_EQ(run(ball(3, 0, 0, 0) + plane(1, 0, "motion = ['2*(t > 0.505)', 0]"), 1).state().status,
            Status::ok);
  EXPECT_THAT(run(ball(3, 0, 0, 0) + plane(1, 0, "motion = ['sqrt(0.5 - t)', 0]"), 1).state().message,
              HasSubstr("not a finite number"));
}

TEST_P(Moving, NothingEscapesAShakenBoxOrBall) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const double reach = dice.scale(0.01, 3);
    const double rate = dice.scale(3, 1000);
    const string shaken = fmt::format("restitution = {}\nfriction = {}\nmotion = ['{}*sin({}*t)', 0]",
                                      dice.between(0, 0.9), dice.between(0, 1), reach, rate);
    const string box = segment(-1, -1, 1, -1, shaken) + segment(1, -1, 1, 1, shaken) +
                       segment(1, 1, -1, 1, shaken) + segment(-1, 1, -1, -1, shaken);
    Ran shake =
        run(gravity + pairs(0.5) + (seed % 2 == 0 ? box : round_wall(1, "inside = true\n" + shaken)) +
                fmt::format("[[cloud]]\ncount = 25\nmin = [-0.6, -0.6]\nmax = [0.6, 0.6]\nradius = {}",
                            seed % 3 == 0 ? 0 : 0.08),
            0);
    while (shake.lane.step(std::min(1.0, 30 / rate))) {
      for (std::size_t i = 0; i < 25; ++i) {
        const Vec3 x = shake.x(i) - Vec3(reach * std::sin(rate * shake.state().t), 0, 0);
        ASSERT_LT(seed % 2 == 0 ? std::max(std::abs(x.x), std::abs(x.y)) : glm::length(x) - 1e-4, 1) << seed;
      }
    }
    EXPECT_EQ(shake.state().status, Status::ok) << seed << shake.state().message;
  }
}

TEST_P(Moving, ACarriedParticleStrikesLikeAWall) {
  Ran cue = run(pairs(1) + carried("'2*t - 1', 0") + ball(0, 0, 0, 0), 1);
  EXPECT_EQ(cue.x(0), Vec3(1, 0, 0));
  EXPECT_EQ(cue.v(0), Vec3(2, 0, 0));
  EXPECT_NEAR(cue.v(1).x, 4, 1e-12);
  EXPECT_NEAR(cue.lane.energy().work, 8, 1e-12);
  EXPECT_NEAR(cue.lane.energy().total, 8, 1e-12);
}

TEST(Paths, ASpringDrivenAtResonanceGrowsAsTheTextbookSaysWithEveryMethod) {
  // x'' = sin(t) - x gives x = (sin t - t cos t) / 2.
  const string scene = "simulation = {dt = 0.002, tolerance = 1e-9}\n" + ball(0, 0, 0, 0) +
                       carried("'sin(t) - 9', 0") + "[[spring]]\nfrom = 'p1'\nto = 'hand'\nstiffness = 1";
  for (const integrators::Method& method : integrators::builtin_methods()) {
    Ran driven(scene, 5, method.id);
    const double tolerance = method.order == 1 ? 0.02 : method.order < 4 ? 5e-5 : 1e-7;
    EXPECT_NEAR(driven.x().x, (std::sin(5) - 5 * std::cos(5)) / 2, tolerance) << method.id;
    EXPECT_NEAR(driven.lane.energy().error(), 0, 2 * tolerance) << method.id;
    EXPECT_EQ(driven.x(1).x, std::sin(5) - 9) << method.id;
  }
}

TEST(Paths, ADamperSeesTheVelocityAndDragDoesNot) {
  // v' = (1 - v) - v, and the hand gives the power 1 - v.
  Ran towed("world = {drag = 1}\n" + ball(0, 0, 0, 0) + carried("'t + 1', 0") +
                "[[spring]]\nfrom = 'p1'\nto = 'hand'\nstiffness = 0\ndamping = 1",
            2);
  EXPECT_NEAR(towed.v().x, (1 - std::exp(-4)) / 2, 1e-8);
  EXPECT_NEAR(towed.lane.energy().work, 1 + (1 - std::exp(-4)) / 4, 1e-8);
  EXPECT_NEAR(towed.lane.energy().error(), 0, 1e-8);
}

TEST(Paths, AttractionAndPotentialsThatFollowOneAreBooked) {
  const string planet = ball(1, 0, 0, 1) + carried("'0.3*sin(t)', '0.1*t'");
  for (const string& scene :
       {"world = {attraction = 1}\n" + planet,
        planet + "[[force]]\nvalue = ['hand.x - x', 0]\npotential = '(x - hand.x)^2/2'"}) {
    const step::Energy energy = Ran(scene, 2).lane.energy();
    EXPECT_GT(std::abs(energy.work), 0.01);
    EXPECT_NEAR(energy.error(), 0, 1e-6);
  }
}

}  // namespace
}  // namespace phasebox::testing_support
