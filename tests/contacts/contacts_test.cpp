#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "contacts/parts.hpp"

namespace phasebox::testing_support {
namespace {

class Solid : public BothModes {};
INSTANTIATE_TEST_SUITE_P(Contacts, Solid, ::testing::Values(caution, swept), BothModes::name);

TEST_P(Solid, ABulletBouncesOffAThinWall) {
  for (const double radius : {0.01, 0.0}) {
    const Ran bullet = run(ball(0, 0, 1000, 0, radius) + segment(3.5, -1, 3.5, 1), 1);
    EXPECT_NEAR(bullet.x().x, 2 * (3.5 - radius) - 1000, 3e-4);
    ASSERT_EQ(bullet.events.size(), 1U);
    EXPECT_NEAR(bullet.events[0].t, (3.5 - radius) / 1000, 1e-7);
  }
}

TEST(Contacts, TheNaiveModeTunnelsButBouncesWhenSlow) {
  const string wall = segment(3.5, -1, 3.5, 1);
  EXPECT_NEAR(Ran(ball(0, 0, 1000, 0, 0.01) + wall, 1, "", naive).x().x, 1000, 1e-9);
  EXPECT_NEAR(Ran(ball(0, 0, 4, 0) + wall, 1, "", naive).v().x, -4, 1e-12);
}

TEST_P(Solid, NoSlopeFromBeforeAnImpactIsUsedAfterIt) {
  const double fall = std::sqrt(2 * 50 / g);
  for (const char* method : {"dopri5", "bs3", "verlet", "rk4", "adams-bashforth2", "bdf2", "radau5"}) {
    Ran drop = run(gravity + ball(0, 50.1, 0, 0) + plane(0, 1, "restitution = 0.8"), 1.8 * fall, method);
    EXPECT_NEAR(drop.x().y, 0.1 + 50 * 0.64, 1e-3) << method;
    EXPECT_NEAR(drop.v().y, 0, 1e-3) << method;
  }
}

TEST_P(Solid, ASeamIsOneWallAndACornerIsTwo) {
  Ran room = run(ball(0, 1, 0, -5, 0.05) + ball(-4, 1, -2, -2, 0.05) + ball(-0.949, 1, 5, -5, 0.05) +
                     segment(-5, 0, 0, 0) + segment(0, 0, 5, 0) + segment(-5, 0, -5, 5),
                 1);
  EXPECT_LT(glm::distance(room.v(0), Vec3(0, 5, 0)), 1e-12);
  EXPECT_LT(glm::distance(room.v(1), Vec3(2, 2, 0)), 1e-12);
  EXPECT_LT(glm::distance(room.v(2), Vec3(5, 5, 0)), 1e-12);
}

TEST_P(Solid, SlidingOverSeamsIsSmooth) {
  string floor;
  for (int i = 0; i < 20; ++i) floor += segment(0.37 * i, 0, 0.37 * (i + 1), 0);
  Ran slide = run(gravity + ball(0.1, 0.1, 3, 0) + floor, 2);
  EXPECT_NEAR(slide.x().x, 6.1, 1e-9);
  EXPECT_NEAR(slide.x().y, 0.1, 1e-9);
  EXPECT_TRUE(slide.events.empty());
  EXPECT_EQ(slide.state().counts.rejected, 0U);
}

TEST_P(Solid, DyingBouncesEndInRestWithEveryMethod) {
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (method.id == "euler") continue;  // The energy it adds keeps the ball hopping, as it should.
    SCOPED_TRACE(method.id);
    Ran drop = run(gravity + ball(0, 1.1, 0, 0) + plane(0, 1, "restitution = 0.5"), 3, method.id);
    EXPECT_NEAR(drop.x().y, 0.1, 1e-3);
    EXPECT_LT(glm::length(drop.v()), 1e-3);
    EXPECT_LT(drop.trials(), 5000U);
    if (method.order < 2) continue;
    EXPECT_NEAR(drop.events.front().t, std::sqrt(2 / g), 3e-5);
    EXPECT_NEAR(drop.lane.energy().dissipated, g, 1e-3);
    EXPECT_NEAR(drop.lane.energy().error(), 0, 1e-6);
    EXPECT_LT(drop.events.back().t, 3 * std::sqrt(2 / g));
  }
}

TEST(Contacts, TheNaiveModeComesToRestToo) {
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (method.id == "euler") continue;  // The energy it adds keeps the ball hopping, as it should.
    Ran drop(gravity + ball(0, 1.1, 0, 0) + plane(0, 1, "restitution = 0.5"), 3, method.id, naive);
    EXPECT_NEAR(drop.x().y, 0.1, 1e-3) << method.id;
    EXPECT_LT(glm::length(drop.v()), 1e-3) << method.id;
  }
}

TEST_P(Solid, TouchingAtTheStartCollidesOnlyIfApproaching) {
  Ran both = run(ball(0, 0.1, 0, -1) + ball(1, 0.1, 0, 1) + plane(0, 1), 1);
  ASSERT_EQ(both.events.size(), 1U);
  EXPECT_EQ(both.events[0].t, 0);
  EXPECT_NEAR(both.x(0).y, 1.1, 1e-12);
  EXPECT_NEAR(both.x(1).y, 1.1, 1e-12);
}

TEST_P(Solid, AParticleInsideAWallIsMovedOutWithoutSpeed) {
  Ran buried = run(
      ball(0, -3, 0, 0) + ball(5, 0.02, 0, 0) + plane(0, 1) + segment(4.9, -1, 4.9, 1, "thickness = 0.4"), 1);
  EXPECT_LT(glm::distance(buried.x(0), Vec3(0, 0.1, 0)), 1e-9);
  EXPECT_LT(glm::distance(buried.x(1), Vec3(5.2, 0.1, 0)), 1e-9);
  EXPECT_EQ(buried.lane.energy().total, 0);
}

TEST(Contacts, BallsWithNoRoomAcrossStillPartUpwards) {
  const Ran slot(pairs(1) + ball(0.1, 0.1, 0, 0) + ball(0.28, 0.1, 0, 0) + ball(0.1, 0.25, 0, 0) +
                     plane(0, 1) + plane(1, 0) + "[[wall]]\npoint = [0.38, 0]\nnormal = [-1, 0]",
                 0);
  EXPECT_NEAR(glm::distance(slot.x(0), slot.x(2)), 0.2, 1e-3);
}

TEST(Contacts, ACrowdThatStartsOverlappedIsUntangledBeforeItsLedgerOpens) {
  Ran crowd(gravity + pairs(0.3) + plane(0, 1, "restitution = 0.3") + plane(1, 0) +
                "[[wall]]\npoint = [1.1, 0]\nnormal = [-1, 0]\n"
                "[[grid]]\ncount = [15, 15]\norigin = [0.05, 0.05]\nacross = [0.07, 0]\ndown = [0, 0.07]",
            0);
  double nearest = HUGE_VAL;
  for (std::size_t i = 0; i < 225; ++i) {
    for (std::size_t j = 0; j < i; ++j) nearest = std::min(nearest, glm::distance(crowd.x(i), crowd.x(j)));
  }
  EXPECT_GT(nearest, 0.097);
  crowd.go_to(0.3);
  EXPECT_LT(std::abs(crowd.lane.energy().error()), 0.01 * crowd.lane.energy().initial);
}

TEST_P(Solid, APointThatStartsOnASlantedSegmentSlidesOnTopOfIt) {
  for (const double angle : {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7}) {
    const Vec3 down = Dice::at_angle(-angle);
    const Ran slide =
        run(gravity + ball(0, 0, 0, 0, 0) + segment(-9 * down.x, -9 * down.y, 20 * down.x, 20 * down.y), 1);
    EXPECT_LT(glm::distance(slide.x(), g * std::sin(angle) / 2 * down), 1e-6) << angle;
  }
}

TEST_P(Solid, APointThrownFromTheFloorBouncesInAnyUnits) {
  for (const double unit : {1e-6, 1.0, 1e6}) {
    // It lands at t = 1, and is at the top of its next hop a quarter later.
    const Ran hop = run(fmt::format("world.gravity = [0, {}]\n", -g * unit) +
                            ball(0, 0, unit, g / 2 * unit, 0) + plane(0, 1, "restitution = 0.5"),
                        1.25);
    EXPECT_NEAR(hop.x().y / unit, g / 32, 1e-3) << unit;
  }
}

TEST(Contacts, AWallIsCreditedWithTheWorkOnWhatLandsOnItWithinAStep) {
  // The lift rises at 1, and meets the ball a tenth into the step. Then it carries its weight.
  Ran lift(gravity + ball(0, 0.101, 0, 0) + plane(0, 1, "restitution = 0\nmotion = [0, 't']"), 0.01, "",
           swept);
  EXPECT_NEAR(lift.lane.energy().work, 1 + g * 0.01, 1e-9);
}

TEST_P(Solid, SimultaneousImpactsAreBothLogged) {
  const double fall = std::sqrt(2 / g);
  const Ran twins = run(gravity + ball(0, 1.1, 0, 0) + ball(1, 1.1, 0, 0) + segment(-5, 0, 5, 0), 2 * fall);
  ASSERT_EQ(twins.events.size(), 2U);
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(twins.events[i].t, fall, 3e-5);
    EXPECT_NEAR(twins.x(i).y, 1.1, 1e-6);
  }
}

TEST_P(Solid, AGrazeOnAWallsEndIsFoundAndANearMissIsNot) {
  const string peg = "contacts = {threshold = 1e-8}\n" + segment(0, 0, 0, -1);
  EXPECT_TRUE(run(peg + ball(-1.3, 0.10001, 500, 0), 0.01).events.empty());
  // It touches where the normal is (-sqrt(1 - s²), s), with s = height / radius.
  const double s = 0.999;
  Ran graze = run(peg + ball(-1.3, 0.1 * s, 500, 0), 0.01);
  EXPECT_NEAR(graze.v().y, 500 * 2 * s * std::sqrt(1 - s * s), 0.05);
}

TEST_P(Solid, ABallEndsStillAtTheBottomOfAWedge) {
  for (const double slope : {0.3, 1.0, 20.0}) {
    const string soft = "restitution = 0.3";
    Ran wedge = run(gravity + ball(0.01, 3, 0, 0) + segment(0, 0, 9, 9 * slope, soft) +
                        segment(0, 0, -9, 9 * slope, soft),
                    30);
    EXPECT_LT(glm::distance(wedge.x(), Vec3(0, 0.1 * std::hypot(1, slope), 0)), 3e-3) << slope;
    EXPECT_LT(glm::length(wedge.v()), 1e-6) << slope;
    EXPECT_LT(wedge.trials(), 8000U) << slope;
  }
}

TEST_P(Solid, AShallowValleyDoesNotStopAFastBall) {
  const double slope = 0.005;
  Ran valley = run(gravity + ball(-1, slope + 0.1 * std::hypot(1, slope), 2, -2 * slope) +
                       segment(-9, 9 * slope, 0, 0) + segment(0, 0, 9, 9 * slope),
                   1);
  EXPECT_NEAR(valley.v().x, 2, 2e-3);
}

TEST_P(Solid, FrictionHoldsOrSlowsOnASlopeWithEveryMethod) {
  const double angle = 0.4;
  const Vec3 normal(std::sin(angle), std::cos(angle), 0);
  const auto slope = [&](double friction) {
    return gravity + ball(0.1 * normal.x, 0.1 * normal.y, 0, 0) +
           plane(normal.x, normal.y, fmt::format("friction = {}", friction));
  };
  for (const integrators::Method& method : integrators::builtin_methods()) {
    SCOPED_TRACE(method.id);
    EXPECT_LT(glm::distance(run(slope(0.43), 2, method.id).x(), 0.1 * normal), 1e-12);
    Ran slide = run(slope(0.2), 2, method.id);
    const double acceleration = g * (normal.x - 0.2 * normal.y);
    EXPECT_NEAR(glm::length(slide.v()), 2 * acceleration, 1e-9);
    EXPECT_TRUE(slide.events.empty());
    if (method.order > 1) {
      EXPECT_NEAR(slide.lane.energy().dissipated, 0.2 * g * normal.y * 2 * acceleration, 1e-8);
    }
  }
}

TEST_P(Solid, FrictionStopsASlideForGood) {
  Ran slide = run(gravity + ball(0, 0.1, 3, 0) + plane(0, 1, "friction = 0.5"), 2);
  EXPECT_NEAR(slide.x().x, 9 / (2 * 0.5 * g), 1e-4);
  EXPECT_EQ(slide.v(), Vec3(0));
  EXPECT_NEAR(slide.lane.energy().dissipated, 4.5, 1e-9);
}

TEST_P(Solid, FrictionInAnImpactIsBoundedByTheBlow) {
  EXPECT_LT(glm::distance(run(ball(0, 1, 5, -2) + plane(0, 1, "friction = 0.25"), 1).v(), Vec3(4, 2, 0)),
            1e-12);
  EXPECT_LT(glm::distance(run(ball(0, 1, 0.5, -2) + plane(0, 1, "friction = 0.25"), 1).v(), Vec3(0, 2, 0)),
            1e-12);
}

TEST_P(Solid, ARestingParticleLeavesWhenPulledOrWhenTheWallEnds) {
  // The lift passes its weight at t = 1.
  Ran lifted = run(gravity + ball(0, 0.1, 0, 0) + plane(0, 1) + "[[force]]\nvalue = [0, '9.8*t']", 2);
  EXPECT_NEAR(lifted.x().y, 0.1 + g / 6, 1e-3);
  Ran cliff = run(gravity + ball(0, 0.1, 3, 0) + segment(-1, 0, 1, 0), 1);
  EXPECT_NEAR(cliff.v().y, -g * 2 / 3, GetParam() == caution ? 1e-3 : g * 0.01);
  EXPECT_NEAR(cliff.v().x, 3, 1e-9);
}

TEST_P(Solid, ABallLeavesADomeAtTwoThirdsOfItsHeight) {
  for (const char* method : {"rk4", "gauss4"}) {
    Ran dome = run(gravity + ball(0, 1, 0.01, 0) + segment(0, 0, 0, -5, "thickness = 1.8"), 4, method);
    EXPECT_NEAR(dome.v().x, 2.0 / 3 * std::sqrt(2 * g / 3), 2e-3) << method;
    EXPECT_NEAR(dome.lane.energy().error(), 0, 1e-5) << method;
    EXPECT_TRUE(dome.events.empty()) << method;
  }
}

TEST_P(Solid, ABlowTravelsAlongARowOfBalls) {
  string row = pairs(1) + ball(-1, 0, 1, 0);
  for (int i = 0; i < 4; ++i) row += ball(0.2 * i, 0, 0, 0);
  Ran cradle = run(row, 2);
  for (std::size_t i = 0; i < 5; ++i) EXPECT_NEAR(cradle.v(i).x, i == 4 ? 1 : 0, 1e-12);
}

TEST_P(Solid, ASymmetricHitStaysSymmetric) {
  Ran split = run(pairs(1) + ball(-1, 0, 1, 0) + ball(0, 0.1, 0, 0) + ball(0, -0.1, 0, 0), 2);
  EXPECT_NEAR(split.v(0).y, 0, 1e-12);
  EXPECT_NEAR(split.v(1).y, -split.v(2).y, 1e-12);
  EXPECT_NEAR(split.v(0).x, -0.2, 2e-2);
  EXPECT_NEAR(split.lane.energy().total, 0.5, 1e-12);
}

TEST(Contacts, AHeavyBallAndALightOneCountTheDigitsOfPi) {
  for (const auto& [mass, collisions] : {std::pair(1e2, 31U), std::pair(1e4, 314U), std::pair(1e6, 3141U)}) {
    Ran blocks("simulation = {dt = 0.05}\ncontacts = {particles = true, threshold = 1e-7}\n" +
                   ball(1, 0, 0, 0) + ball(2, 0, -1, 0, 0.1, mass) + plane(1, 0),
               30);
    EXPECT_EQ(blocks.events.size(), collisions);
    EXPECT_NEAR(blocks.lane.energy().total / (mass / 2), 1, 1e-10);
  }
}

TEST_P(Solid, AStackStandsUnderAHugeLoad) {
  for (const char* method : {"euler", "rk4", "backward-euler", "dopri5"}) {
    for (const int height : {3, 20}) {
      string stack = gravity + pairs(0.3) + plane(0, 1, "restitution = 0.3");
      for (int i = 0; i < height; ++i) stack += ball(0, 0.1 + 0.21 * i, 0, 0, 0.1, i == height - 1 ? 1e6 : 1);
      Ran pile = run(stack, 4, method);
      SCOPED_TRACE(fmt::format("{}, {} high", method, height));
      EXPECT_EQ(pile.state().status, Status::ok) << pile.state().message;
      EXPECT_NEAR(pile.x(height - 1).y, 0.1 + 0.2 * (height - 1), 1e-4 * height);
      EXPECT_LT(glm::length(pile.v(height - 1)), 1e-6);
    }
  }
}

TEST_P(Solid, APyramidStandsOnARoughFloorAndNotOnASmoothOne) {
  // Each lower ball is pushed sideways by W tan(30°) / 2 and pressed down by 3 W / 2.
  const double needed = std::tan(std::numbers::pi / 6) / 3;
  const auto spread = [&](double friction) {
    return run(gravity + pairs(0) + ball(-0.1, 0.1, 0, 0) + ball(0.1, 0.1, 0, 0) +
                   ball(0, 0.1 + std::sqrt(0.03), 0, 0) +
                   plane(0, 1, fmt::format("restitution = 0\nfriction = {}", friction)),
               2)
        .x(1)
        .x;
  };
  EXPECT_NEAR(spread(1.02 * needed), 0.1, 1e-9);
  EXPECT_GT(spread(0.9 * needed), 0.19);
}

// One ball ends up with more contacts than it has ways to move.
TEST_P(Solid, AJammedPileOnRoughWallsStaysPut) {
  const string rough = "restitution = 0\nfriction = 0.3";
  const string scene = "world = {gravity = [0, -10]}\n" + pairs(0) + ball(-0.14, 0.5, 0, 0, 0.05) +
                       ball(-0.16, 0.8, 0, 0, 0.05) + ball(-0.06, 1.1, 0, 0, 0.12) +
                       ball(-0.03, 1.4, 0, 0, 0.05) + ball(0.02, 1.7, 0, 0, 0.12) +
                       ball(0.03, 2, 0, 0, 0.05) + ball(-0.18, 2.3, 0, 0, 0.12) +
                       segment(0, 0, -3, 3, rough) + segment(0, 0, 3, 2, rough);
  Ran pile = run(scene, 0);
  double lowest = pile.lane.energy().total;
  while (pile.lane.step(4)) {
    ASSERT_LT(pile.lane.energy().total, lowest + 0.5) << pile.state().t;
    lowest = std::min(lowest, pile.lane.energy().total);
  }
  EXPECT_GT(pile.state().dissipated, 75);
  EXPECT_LT(pile.lane.energy().kinetic, 1e-6);
}

TEST_P(Solid, ASoftBodyLiesStillOnTheFloor) {
  const string jelly = "simulation = {dt = 0.005}\n" + gravity +
                       plane(0, 1, "restitution = 0.2\nfriction = 0.6") +
                       "[[grid]]\nname = 'j'\ncount = [4, 4]\norigin = [0, 0.3]\nacross = [0.2, 0.02]\n"
                       "down = [-0.02, 0.2]\nmass = 0.1\nstiffness = 300\ndamping = 2";
  for (const char* method : {"symplectic-euler", "rk4", "backward-euler", "linearized-euler"}) {
    SCOPED_TRACE(method);
    Ran body = run(jelly, 16, method);
    EXPECT_EQ(body.state().status, Status::ok) << body.state().message;
    for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(body.x(i).y, 0.05, 2e-4);
    EXPECT_LT(body.lane.energy().kinetic, 1e-6);
    EXPECT_LT(body.events.back().t, 2);
    EXPECT_LT(body.trials(), 6000U);
  }
}

TEST(Contacts, ACrowdSettlesInABox) {
  const string soft = "restitution = 0.3";
  Ran crowd(gravity + pairs(0.3) + segment(0, 0, 1, 0, soft) + segment(0, 0, 0, 9, soft) +
                segment(1, 0, 1, 9, soft) +
                "[[cloud]]\nname = 'c'\ncount = 120\nmin = [0.1, 0.1]\nmax = [0.9, 3]\nradius = 0.04",
            6, "verlet", swept);
  for (std::size_t i = 0; i < 120; ++i) {
    EXPECT_GT(crowd.x(i).y, 0.04 - 1e-4);
    for (std::size_t j = 0; j < i; ++j) ASSERT_GT(glm::distance(crowd.x(i), crowd.x(j)), 0.078);
  }
  EXPECT_LT(crowd.lane.energy().kinetic, 1e-4 * crowd.lane.energy().dissipated);
}

TEST(Contacts, AFountainKeepsItsRateAndItsBooks) {
  Ran fountain(
      gravity + "[[emitter]]\nname = 'f'\nposition = [0, 0]\nvelocity = [0, 5]\nrate = 30\nlifetime = 0.5",
      2.01);
  int alive = 0;
  for (std::size_t i = 0; i < fountain.lane.model().size(); ++i) {
    if (!fountain.lane.present(i)) continue;
    ++alive;
    const double births_ago = (5 - fountain.v(i).y) / g * 30 - 0.3;
    EXPECT_NEAR(births_ago, std::round(births_ago), 1e-9);
  }
  EXPECT_EQ(alive, 15);
  EXPECT_NEAR(fountain.lane.energy().work, 15 * 12.5, 1e-9);
  EXPECT_NEAR(fountain.lane.energy().error(), 0, 1e-9);
}

}  // namespace
}  // namespace phasebox::testing_support
