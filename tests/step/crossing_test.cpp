// No crossing is missed, none is invented, and each is landed on.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using std::numbers::pi;
using testing_support::Ran;

TEST(Crossing, ABulletHitsATargetOfAnySizeWithEveryMethod) {
  for (const double radius : {0.1, 1e-4, 1e-8}) {
    for (const integrators::Method& method : integrators::builtin_methods()) {
      const Ran run(fmt::format("particle = [{{name = 'b', position = [-10, 0], velocity = [300, 0]}}]\n"
                                "caution = [{{expr = 'hypot(b.x - 0.15, b.y) - {}', direction = 'falling'}}]",
                                radius),
                    1, method.id);
      ASSERT_EQ(run.events.size(), 1U) << method.id << ' ' << radius;
      EXPECT_NEAR(run.events[0].t, (10.15 - radius) / 300, 1e-12) << method.id;
    }
  }
}

TEST(Crossing, BriefConditionsAreSeenHoweverTheyAreSpelled) {
  for (const char* condition :
       {"abs(u - 5) < 1e-6", "u > 5 && u < 5.000001", "exp(-((u - 5)/1e-6)^2) > 0.5",
        "(u - 5)*(u - 5) < 1e-12", "max(0, 1 - 1e6*abs(t - 5)) > 0", "mod(t + 5, 10) < 1e-6",
        "1/(1 + 1e12*(u - 5)^2) > 0.5", "cos(u - 5) > 1 - 1e-12 && u > 2", "sum(abs(x - 5) < 1e-6) >= 1"}) {
    for (const char* method : {"euler", "rk4", "dopri5", "radau5"}) {
      const Ran run(fmt::format("simulation.dt = 0.7\nparticle = [{{velocity = [1, 0]}}]\nvariable = [{{name "
                                "= 'u', rate = '1'}}]\n"
                                "caution = [{{expr = '{}', direction = 'rising'}}]",
                                condition),
                    9, method);
      ASSERT_EQ(run.events.size(), 1U) << condition << ' ' << method;
      EXPECT_NEAR(run.events[0].t, 5, 2e-6) << condition << ' ' << method;
    }
  }
}

TEST(Crossing, EverySwingThatJustReachesALevelIsCounted) {
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(
        "variable = [{name = 'q', velocity = 1, acceleration = '-q'}]\n"
        "caution = [{expr = 'q > 0.99995', direction = 'rising'}]",
        10 * pi, method);
    EXPECT_EQ(run.events.size(), 5U) << method;
  }
}

TEST(Crossing, AFailedTrialFiresNothingEarlyHoweverLateItIs) {
  // u = tan(t - start) reaches 1,000 a thousandth before π/2, and backward Euler has no root on the way.
  for (const char* method : {"dopri5", "radau5", "bdf2"}) {
    const Ran run(
        "simulation.start = 1.7e9\nvariable = [{name = 'u', rate = '1 + u^2'}]\n"
        "caution = [{expr = 'u > 1e3', direction = 'rising', do = ['u = 0']}]",
        1.7e9 + 2, method);
    ASSERT_EQ(run.events.size(), 1U) << method << run.state().message;
    EXPECT_NEAR(run.events[0].t - 1.7e9, std::atan(1e3), run.lane.method().adaptive() ? 1e-4 : 0.03)
        << method;
  }
}

TEST(Crossing, RoundingInventsNone) {
  const std::string counter = "caution = [{expr = 'b.vy > 0'}, {expr = 'b.vy'}, {expr = 'b.y - 0.05'}]\n";
  for (const char* method : {"rk4", "dopri5", "verlet", "backward-euler"}) {
    const Ran sliding(counter + R"(world.gravity = [0, -9.81]
        particle = [{name = "b", position = [0, 0.05]}, {name = "a", position = [0.3, 1]}]
        rod = [{from = "a", to = "b"}]
        wall = [{point = [0, 0], normal = [0, 1], restitution = 0}])",
                      0.4, method);
    EXPECT_EQ(sliding.events.size(), 0U) << method;
    const Ran hanging(counter + R"(world.gravity = [0, -9.81]
        particle = [{name = "b", position = [0, 0.05]}]
        spring = [{from = "b", to = [0, 1.3], stiffness = "9.81/0.55", rest_length = 0.7}])",
                      20, method);
    EXPECT_EQ(hanging.events.size(), 0U) << method;
  }
}

TEST(Crossing, ADecayReachesATinyLevelButNeverZero) {
  const Ran run(
      "variable = [{name = 'u', value = 1, rate = '-u'}]\n"
      "caution = [{expr = 'u <= 0'}, {expr = 'u < 1e-30'}, {expr = 'log(u) < -80'}]",
      100);
  ASSERT_EQ(run.events.size(), 2U);
  EXPECT_NEAR(run.events[0].t, 30 * std::numbers::ln10, 1e-7);
  EXPECT_NEAR(run.events[1].t, 80, 1e-7);
}

TEST(Crossing, ATimerFiresAtItsOwnTime) {
  for (const char* method : {"euler", "rk4", "dopri5", "xpbd"}) {
    const Ran run(
        "simulation.dt = 0.3\nparticle = [{}]\ncaution = [{expr = 't >= 0.9'}, {expr = 't == 1.7'}, {expr = "
        "'t - 33'}]",
        40, method);
    ASSERT_EQ(run.events.size(), 3U) << method;
    EXPECT_DOUBLE_EQ(run.events[0].t, 0.9) << method;
    EXPECT_DOUBLE_EQ(run.events[1].t, 1.7) << method;
    EXPECT_DOUBLE_EQ(run.events[2].t, 33) << method;
  }
}

TEST(Landing, ANeuronKeepsItsPeriod) {
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(
        "simulation.dt = 0.001\nvariable = [{name = 'V', value = -0.07, rate = '(0.0155 - (V + "
        "0.07))/0.02'}]\n"
        "caution = [{expr = 'V > -0.055', do = ['V = -0.07']}]",
        10, method);
    ASSERT_EQ(run.events.size(), 145U) << method;
    EXPECT_NEAR(run.events.back().t, 145 * 0.02 * std::log(31), 2e-3) << method;
    EXPECT_LT(run.state().counts.rejected, 6 * run.events.size()) << method;
  }
}

TEST(Landing, ATrialThatOverflowsIsShortenedOntoTheSpike) {
  // u = -log(1 - t), which reaches 30 at t = 1 - exp(-30).
  for (const auto& [method, error] : {std::pair("rk4", 0.02),
                                      {"dopri5", 1e-5},
                                      {"radau5", 1e-5},
                                      {"backward-euler", 0.2},
                                      {"trapezoid", 0.05}}) {
    for (const int level : {30, 200}) {
      const Ran run(
          fmt::format(
              "variable = [{{name = 'u', rate = 'exp(u)'}}]\ncaution = [{{expr = 'u > {}', do = ['u = 0']}}]",
              level),
          3.5, method);
      EXPECT_EQ(run.state().status, Status::ok) << method << run.state().message;
      ASSERT_EQ(run.events.size(), 3U) << method << level;
      EXPECT_NEAR(run.events[2].t, 3, 2 * error) << method << level;
    }
  }
}

TEST(Landing, ATankEmptiesThoughTrialsLeaveItsDomain) {
  const double empty = std::sqrt(2) / 0.15;
  for (const char* method : {"rk4", "dopri5", "radau5", "heun"}) {
    const Ran stopped(
        "variable = [{name = 'h', value = 2, rate = '-0.3*sqrt(h)'}]\ncaution = [{expr = 'h <= 0', do = "
        "['stop']}]",
        12, method);
    EXPECT_NEAR(stopped.state().t, empty, 0.01) << method << stopped.state().message;
    EXPECT_EQ(stopped.state().status, Status::ok) << method;
    const Ran guarded(
        "simulation.switches = true\nvariable = [{name = 'h', value = 2, rate = 'h > 0 ? -0.3*sqrt(h) : 0'}]",
        12, method);
    EXPECT_EQ(guarded.state().t, 12) << method << guarded.state().message;
    EXPECT_NEAR(guarded.state().variables[0], 0, 1e-12) << method;
  }
}

TEST(Landing, ACautionFarAwayDoesNotRescueAStepThatHasNoRoot) {
  const std::string blows_up = "simulation.dt = 0.1\nvariable = [{name = 'u', value = 1, rate = 'u^2'}]\n";
  const Ran plain(blows_up, 2, "backward-euler");
  const Ran watched(blows_up + "caution = [{expr = 't > 50'}, {expr = 'u < -1'}]", 2, "backward-euler");
  EXPECT_EQ(watched.state().status, Status::stalled);
  EXPECT_EQ(watched.state().message, plain.state().message);
}

TEST(Landing, AnAdaptiveLaneWithNoEndInSightKeepsItsBall) {
  Ran run(
      "world.gravity = [0, -10]\nparticle = [{name = 'b', position = [0, 5]}]\ncaution = [{expr = 'b.y', do "
      "= ['b.vy = -b.vy']}]",
      0, "dopri5");
  while (run.state().counts.events < 2000) ASSERT_TRUE(run.lane.step()) << run.state().message;
  EXPECT_NEAR(run.state().t, 3999, 1e-5);
  EXPECT_LT(run.trials(), 3U * 2000);
}

TEST(Crossings, AStepThatEndsOnALaterZeroHasNotLanded) {
  for (const char* method : {"dopri5", "radau5", "rk4"}) {
    const testing_support::Ran run(
        "simulation.dt = 0.05\nvariable = [{name = 'k'}]\n"
        "caution = [{expr = 'sin(100*pi*t)', direction = 'rising', do = ['k = k + 1']}]",
        10.005, method);
    EXPECT_EQ(run.state().variables[0], 500) << method;
  }
}

TEST(Crossings, WhatStartsOnAFloorDoesNotFallThroughIt) {
  for (const char* method : {"dopri5", "radau5", "rk4"}) {
    // It is held until t = 1, and then y = (t - 1)³/6.
    const testing_support::Ran lifted(
        "variable = [{name = 'y', acceleration = 't - 1'}]\ncaution = [{expr = 'y < 0', do = ['y.v = 0']}]",
        3, method);
    EXPECT_NEAR(lifted.state().variables[0], 8.0 / 6, 1e-6) << method;
    const testing_support::Ran thrown(
        "variable = [{name = 'y', velocity = -1, acceleration = '0'}]\ncaution = [{expr = 'y < 0', do = "
        "['y.v = -y.v']}]",
        3, method);
    EXPECT_NEAR(thrown.state().variables[0], 3, 1e-9) << method;
  }
}

TEST(Crossings, FrictionSticksWhenItsSignIsWrittenAsAQuotient) {
  for (const char* friction : {"-0.5*q.v/abs(q.v)*2", "-abs(q.v)/q.v"}) {
    const testing_support::Ran run(
        fmt::format("variable = [{{name = 'q', velocity = 2, acceleration = '{}'}}]", friction), 10,
        "dopri5");
    EXPECT_NEAR(run.state().variables[0], 2, 1e-9) << friction;
    EXPECT_LT(run.trials(), 100U);
  }
}

TEST(Crossing, AnEventIsNoExcuseForAnUnstableStep) {
  for (const char* method : {"rk4", "heun"}) {
    const Ran run(
        "variable = [{name = 'v', rate = '(5 - v)/1e-4'}]\ncaution = [{expr = 'v >= 3', do = ['stop']}]", 1,
        method);
    EXPECT_EQ(run.state().status, Status::diverged) << method;
  }
}

TEST(Crossing, AValueThatRestatesAContactStaysZeroWhileThatLasts) {
  // It leaves the dome where v² = g y, which is at y = 0.7.
  for (const char* leaves : {"b.x^2 + b.y^2 != 1", "hypot(b.x, b.y) > 1"}) {
    for (const char* method : {"rk4", "dopri5", "radau5"}) {
      const Ran run(
          fmt::format("world.gravity = [0, -10]\nwall = [{{center = [0, 0], radius = 1, restitution = 0}}]\n"
                      "particle = [{{name = 'b', position = [0, 1], velocity = [1, 0], radius = 0}}]\n"
                      "caution = [{{expr = '{}', do = ['stop']}}]",
                      leaves),
          2, method);
      EXPECT_NEAR(run.x().y, 0.7, 0.02) << leaves << method;
    }
  }
}

TEST(Crossing, ASwitchThatRestatesASlopeIsOnItsEdge) {
  for (const char* method : {"dopri5", "radau5"}) {
    Ran run(R"(world.gravity = [0, -10]
        wall = [{point = [0, 0], normal = [3, 4], restitution = 0}]
        particle = [{radius = 0}]
        force = [{value = ['3*x + 4*y <= 0 ? -vx : 0', '3*x + 4*y <= 0 ? -vy : 0']}])",
            3, method);
    EXPECT_NEAR(run.v().x, 4.8 * (1 - std::exp(-3)), 1e-6) << method;
  }
}

TEST(Crossing, AnAngleDoesNotMeetALevelAtItsCut) {
  for (const char* method : {"rk4", "dopri5"}) {
    const Ran run("variable = [{name = 'q', rate = '1'}]\ncaution = [{expr = 'atan2(sin(q), cos(q)) == 1'}]",
                  20, method);
    EXPECT_EQ(run.events.size(), 4U) << method;
  }
}

}  // namespace
}  // namespace phasebox::step
