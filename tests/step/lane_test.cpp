#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using std::string;
using ::testing::HasSubstr;
using testing_support::Ran;

const string runner =
    "simulation = {dt = 1}\nparticle = [{name = 'b', position = [16, 0], velocity = [20, 0]}]\n";
const string thrown =
    "simulation = {dt = 0.4}\nworld = {gravity = [0, -10]}\nparticle = [{name = 'b', velocity = [0, 10]}]\n";

TEST(Time, OnlyTheLastStepIsShortened) {
  const string scene = "simulation = {dt = 0.1}\n[[particle]]";
  EXPECT_EQ(Ran(scene, 1).state().counts.steps, 10U);
  EXPECT_EQ(Ran(scene, 1000).state().counts.steps, 10'000U);
  const Ran odd(scene, 0.25);
  EXPECT_EQ(odd.state().counts.steps, 3U);
  EXPECT_EQ(odd.state().t, 0.25);
  EXPECT_EQ(odd.state().counts.evaluations, 12U);
}

TEST(Time, ASolutionThatBlowsUpStopsEveryMethodWithAReason) {
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (method.needs_acceleration || method.id == "linearized-euler" || method.id == "baraff-witkin")
      continue;
    const Ran run("flow = {velocity = ['x^2', '0']}\nparticle = [{position = [1, 0]}]", 2, method.id);
    EXPECT_NE(run.state().status, Status::ok) << method.id;
    EXPECT_THAT(run.state().message, HasSubstr(" at t = ")) << method.id;
    EXPECT_NEAR(run.state().t, 1, 0.3) << method.id;
    EXPECT_LE(run.x().x, 1e100) << method.id;
  }
}

TEST(Time, ASpringOfLengthZeroHarmsNoMethod) {
  for (const integrators::Method& method : integrators::builtin_methods()) {
    const Ran run(
        "particle = [{position = [1, 1]}, {position = [1, 1]}]\n"
        "spring = [{from = 'p1', to = 'p2', stiffness = 10, rest_length = 0.5, damping = 0.1}]",
        1, method.id);
    EXPECT_EQ(run.state().t, 1) << method.id;
    EXPECT_EQ(run.x(), Vec3(1, 1, 0)) << method.id;
  }
}

TEST(Cautions, TheStepIsHalvedUntilItLandsWithinTheThreshold) {
  Ran run(runner + "caution = [{expr = '1000 - b.x', threshold = 2, direction = 'falling'}]", 49, "euler");
  run.lane.step();
  ASSERT_EQ(run.lane.rejected().size(), 2U);
  EXPECT_EQ(run.lane.rejected()[0].to.x, 1016);
  EXPECT_EQ(run.lane.rejected()[1].to.x, 1006);
  EXPECT_EQ(run.x().x, 1001);
  EXPECT_EQ(run.state().t, 49.25);
  run.lane.step();
  EXPECT_EQ(run.state().t, 50.25);
}

TEST(Cautions, OneThatIsNeverCrossedChangesNothing) {
  const string spring = thrown + "spring = [{from = 'b', to = [1, 0], stiffness = 3, damping = 0.2}]\n";
  for (const integrators::Method& method : integrators::builtin_methods()) {
    const Ran plain(spring, 4, method.id);
    const Ran watched(spring + "caution = [{expr = '1e9 - b.y'}]", 4, method.id);
    EXPECT_EQ(plain.state().u, watched.state().u) << method.id;
    EXPECT_EQ(plain.state().counts.evaluations, watched.state().counts.evaluations) << method.id;
  }
}

TEST(Cautions, TheWayBackOutIsNotACrossing) {
  const string caution = "[[caution]]\nexpr = '1000 - b.x'\nthreshold = 2\n";
  const string rule = "[[rule]]\nwhen = 'b.x >= 1000 && b.vx > 0'\ndo = ['b.vx = -b.vx']\n";
  for (const string& bounce : {caution + "do = ['b.vx = -b.vx']", caution + rule}) {
    const Ran run(runner + bounce, 60);
    EXPECT_EQ(run.events.size(), 1U);
    EXPECT_NEAR(run.x().x, 786, 1e-9);
  }
  // Slowed so much that the way out takes several steps.
  EXPECT_EQ(Ran(runner + caution + "do = ['b.vx = -0.01*b.vx']", 60).events.size(), 1U);
}

TEST(Cautions, ABounceShorterThanAStepIsStillCaught) {
  // Each flight is half as long as the one before, and the fourth is well under dt.
  const Ran run(thrown + "caution = [{expr = 'b.y', threshold = 1e-9, do = ['b.vy = -b.vy/2']}]", 3.95);
  ASSERT_EQ(run.events.size(), 6U);
  for (std::size_t i = 0; i < 6; ++i) EXPECT_NEAR(run.events[i].t, 4 - 2 / std::pow(2, i), 1e-6);
}

TEST(Cautions, LandingOnZeroIsOneCrossingAndLeavingItIsNone) {
  const Ran run(
      "simulation = {dt = 10}\nvariable = [{name = 'n', value = 0}]\n"
      "caution = [{expr = '100 - t', do = ['n = n + 1']}, {expr = 't'}]",
      200);
  ASSERT_EQ(run.events.size(), 1U);
  EXPECT_EQ(run.events[0].t, 100);
  EXPECT_EQ(run.state().variables[0], 1);
}

TEST(Cautions, TwoCrossingsInAStepAreFoundBySamples) {
  const string caution = "[[caution]]\nexpr = 'b.y - 4.9'\nthreshold = 1e-6\n";
  const Ran run(thrown + caution, 2);
  ASSERT_EQ(run.events.size(), 2U);
  EXPECT_NEAR(run.events[0].t, 1 - std::sqrt(0.02), 1e-6);
  EXPECT_NEAR(run.events[1].t, 1 + std::sqrt(0.02), 1e-6);
  EXPECT_TRUE(Ran(thrown + caution + "samples = 0", 2).events.empty());
  const Ran falling(thrown + caution + "direction = 'falling'", 2);
  ASSERT_EQ(falling.events.size(), 1U);
  EXPECT_NEAR(falling.events[0].t, 1 + std::sqrt(0.02), 1e-6);
}

TEST(Cautions, AJumpIsAcceptedInTheEndAndReported) {
  const Ran run(runner + "caution = [{expr = 'b.x < 103 ? 1 : -1', threshold = 1e-4}]", 10);
  ASSERT_EQ(run.events.size(), 1U);
  EXPECT_NEAR(run.events[0].t, 4.35, 1e-9);
  EXPECT_EQ(run.state().status, Status::ok);
  EXPECT_THAT(run.state().message, HasSubstr("threshold"));
}

TEST(Cautions, ARuleCannotHideACrossing) {
  const Ran run(
      runner + "caution = [{expr = '100 - b.x'}]\nrule = [{when = 'b.x >= 100', do = ['b.x = b.x - 100']}]",
      12);
  ASSERT_EQ(run.events.size(), 2U);
  EXPECT_NEAR(run.events[1].t, 9.2, 1e-5);
}

TEST(Cautions, VariablesAreRolledBackAndAllCrossingsFire) {
  const Ran run(runner +
                    "variable = [{name = 'fuel', value = 7}]\nrule = [{do = ['fuel = fuel - 3*dt']}]\n"
                    "caution = [{expr = 'fuel', do = ['b.vx = 0']}, {expr = '-fuel'}]",
                5);
  ASSERT_EQ(run.events.size(), 2U);
  EXPECT_NEAR(run.events[1].t, 7.0 / 3, 1e-4);
  EXPECT_NEAR(run.state().variables[0], -8, 1e-12);
  EXPECT_NEAR(run.state().work, -200, 1e-9);
}

TEST(Cautions, EndlessChatterStallsInsteadOfHanging) {
  const Ran run(
      "flow = {velocity = ['-sign(x)', '0']}\nparticle = [{name = 'b', position = [0.333, 0]}]\n"
      "caution = [{expr = 'sign(b.x)'}]",
      1, "euler");
  EXPECT_NEAR(run.x().x, 0, 1e-9);
  EXPECT_LT(run.trials(), 1'100'000U);
}

TEST(Ledger, DragIsBookedAsAccuratelyAsRk4Runs) {
  Ran run("world = {drag = 0.5}\nparticle = [{velocity = [3, 4], mass = 2}]", 2);
  EXPECT_NEAR(run.lane.energy().dissipated, 25 * (1 - std::exp(-1.0)), 1e-10);
  EXPECT_NEAR(run.lane.energy().error(), 0, 1e-10);
}

TEST(Ledger, AMethodsOwnDampingIsNotCalledFriction) {
  const string spring =
      "particle = [{position = [1, 0]}]\nspring = [{from = 'p1', to = [0, 0], stiffness = 4, rest_length = "
      "0}]";
  Ran run(spring, 1, "backward-euler");
  EXPECT_EQ(run.lane.energy().dissipated, 0);
  EXPECT_NEAR(run.lane.energy().error(), 2 * std::pow(1.0004, -100) - 2, 1e-10);
}

TEST(Ledger, AStiffDamperCannotTakeMoreThanThereIs) {
  Ran run("world = {drag = 1e5}\nparticle = [{velocity = [1, 0]}]", 1, "backward-euler");
  EXPECT_GE(run.lane.energy().dissipated, 0);
  EXPECT_LE(run.lane.energy().dissipated, 0.5);
}

TEST(Ledger, DrivingForcesAndMovingPotentialsDoWork) {
  EXPECT_NEAR(Ran("[[particle]]\n[[force]]\nvalue = ['cos(t)', 0]", 1).state().work,
              std::pow(std::sin(1), 2) / 2, 1e-10);
  Ran dragged("[[particle]]\n[[force]]\nvalue = ['t - x', 0]\npotential = '(x - t)^2/2'", 2);
  EXPECT_NEAR(dragged.state().work, 1 - std::cos(2), 1e-8);
  EXPECT_NEAR(dragged.lane.energy().error(), 0, 1e-8);
}

TEST(Ledger, APotentialThatFollowsAParticleDoesWorkUnlessItPullsBack) {
  const string pair = "particle = [{name = 'a', velocity = [1, 0]}, {name = 'b'}]\n";
  const auto tie = [](const string& on, const string& to, const string& share) {
    return "[[force]]\non = '" + on + "'\nvalue = ['" + to + ".x - x', 0]\npotential = '" + share + "*(x - " +
           to + ".x)^2'\n";
  };
  EXPECT_NEAR(Ran(pair + tie("b", "a", "0.5"), 2).state().work, 1 - std::cos(2), 1e-8);
  EXPECT_NEAR(Ran(pair + tie("b", "a", "0.25") + tie("a", "b", "0.25"), 2).state().work, 0, 1e-8);
}

TEST(Ledger, AConstantForcesWorkIsForceTimesDistanceWithEveryMethod) {
  const string scene =
      "simulation = {dt = 0.02}\nforce = [{value = [300, 0]}]\n[[particle]]\n"
      "[[spring]]\nfrom = 'p1'\nto = [0, 0]\nrest_length = 0\nstiffness = 2000";
  for (const integrators::Method& method : integrators::builtin_methods()) {
    const Ran pushed(scene, 0.3, method.id);
    EXPECT_NEAR(pushed.state().work, 300 * pushed.x().x, 1e-8) << method.id;
  }
}

TEST(Ledger, KeepsUpWithTheLongStepsOfAFifthOrderMethod) {
  EXPECT_NEAR(Ran("[[particle]]\n[[force]]\nvalue = ['t^2', 0]", 10, "dopri5").state().work, 1e6 / 18, 1e-6);
}

TEST(Cautions, ALongAdaptiveStepIsLookedAtAsCloselyAsShortOnes) {
  for (const char* method : {"dopri5", "bs3", "radau5"}) {
    EXPECT_EQ(Ran("[[variable]]\nname = 'n'\n[[caution]]\nexpr = 'sin(10*t)'", 10, method).events.size(),
              31U);
    EXPECT_EQ(Ran(runner + "[[caution]]\nexpr = 'abs(b.x - 1000) - 5'", 100, method).events.size(), 2U);
  }
}

TEST(Cautions, AreFollowedThroughASweptBounce) {
  const Ran there_and_back(
      runner + "wall = [{point = [26, 0], normal = [-1, 0]}]\n[[caution]]\nexpr = 'b.x - 23'", 1, "",
      scene::ContactMode::swept);
  ASSERT_EQ(there_and_back.events.size(), 3U);
  EXPECT_NEAR(there_and_back.events[0].t, 7.0 / 20, 1e-5);
  EXPECT_NEAR(there_and_back.events[2].t, (9.95 + 2.95) / 20, 1e-5);
}

TEST(Cautions, WhatIsStoppedAndFallsBackCrossesOnce) {
  EXPECT_EQ(Ran(thrown + "[[caution]]\nexpr = '2 - b.y'\ndo = ['b.vy = 0']", 1).events.size(), 1U);
}

TEST(Ledger, AVeryStiffDamperDissipatesNoMoreThanThereIs) {
  for (const char* method : {"backward-euler", "baraff-witkin", "implicit-midpoint", "trapezoid", "bdf2"}) {
    Ran run(
        "simulation.dt = '1/30'\nworld.gravity = [0, -9.81]\nparticle = [{name = 'b', position = [1, 0]}]\n"
        "spring = [{from = [0, 0], to = 'b', stiffness = 1, damping = 1e5}]",
        3, method);
    EXPECT_LT(run.lane.energy().dissipated, 9.81) << method;
  }
}

TEST(Ledger, APenaltyRodOnACarriedParticleBooksItsWorkOnce) {
  Ran run(
      "simulation = {dt = 1e-3, constraints = 'penalty'}\n"
      "particle = [{name = 'hand', path = ['t^2/2', '0']}, {name = 'b', position = [1, 0]}]\nrod = [{from = "
      "'hand', to = 'b'}]",
      2);
  EXPECT_NEAR(run.lane.energy().work, 2, 0.03);
  EXPECT_NEAR(run.lane.energy().error(), 0, 1e-5);
}

TEST(Lane, AStallNamesARateThatIsNotANumber) {
  for (const char* method : {"dopri5", "radau5"}) {
    const testing_support::Ran singular("variable = [{name = 'w', value = 1, acceleration = '-2/t*w.v - w'}]",
                                        1, method);
    EXPECT_NE(singular.state().message.find("not a number here"), std::string::npos)
        << singular.state().message;
    const testing_support::Ran drained("variable = [{name = 'h', value = 1, rate = '-sqrt(h)'}]", 3, method);
    EXPECT_NE(drained.state().message.find("leads to where"), std::string::npos) << drained.state().message;
  }
}

}  // namespace
}  // namespace phasebox::step
