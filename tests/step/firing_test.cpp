// What cautions do in one instant: at the start, to each other, and to the run.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing_support::Ran;

TEST(Firing, ADoSetsOffTheConditionThatItMakesTrue) {
  // Between spikes, 1.3 - u decays as exp(-t).
  std::array u{0.0, 0.4};
  double t = 0;
  while (true) {
    const std::size_t first = u[0] > u[1] ? 0 : 1;
    const double wait = std::min(std::log((1.3 - u[first]) / 0.3), 30 - t);
    for (double& each : u) each = 1.3 - (1.3 - each) * std::exp(-wait);
    t += wait;
    if (t >= 30) break;
    u[first] = 0;
    u[1 - first] += 0.1;
    if (u[1 - first] >= 1) u = first == 0 ? std::array{0.1, 0.0} : std::array{0.0, 0.1};
  }
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(R"(variable = [{name = "a", rate = "1.3 - a"}, {name = "b", value = 0.4, rate = "1.3 - b"}]
        caution = [{expr = "a >= 1", do = ["a = 0", "b = b + 0.1"]}, {expr = "b >= 1", do = ["b = 0", "a = a + 0.1"]}])",
                  30, method);
    EXPECT_NEAR(run.state().variables[0], u[0], 2e-5) << method;
    EXPECT_NEAR(run.state().variables[1], u[1], 2e-5) << method;
  }
}

std::vector<std::string> names_of(const Ran& run) {
  std::vector<std::string> names(run.events.size());
  std::ranges::transform(run.events, names.begin(), &Event::name);
  return names;
}

TEST(Firing, ThoseMadeTrueGoInTheFilesOrderAndThoseMadeFalseOnlyIfFalling) {
  const Ran run(R"(variable = [{name = "n"}, {name = "k"}]
      caution = [{name = "last", expr = "k >= 1"}, {name = "exact", expr = "n == 1", do = ["k = 1"]},
                 {name = "timer", expr = "t >= 1", do = ["n = 1"]}, {name = "bare", expr = "n - 0.5"},
                 {name = "either", expr = "n < 1", at_start = false}, {name = "off", expr = "n < 1", direction = "falling"}])",
                2);
  EXPECT_THAT(names_of(run), ElementsAre("timer", "exact", "last", "off"));
  EXPECT_THAT(run.events, testing::Each(testing::Field(&Event::t, 1.0)));
}

TEST(Firing, ARuleMakesAConditionTrueWithNoShorterStep) {
  const Ran run(R"(simulation.dt = 0.25
      variable = [{name = "n"}]
      rule = [{do = ["n = n + 1"]}]
      caution = [{expr = "n > 4"}, {expr = "n == 3"}])",
                2);
  ASSERT_EQ(run.events.size(), 2U);
  EXPECT_EQ(run.events[0].t, 0.75);
  EXPECT_EQ(run.events[1].t, 1.25);
  EXPECT_EQ(run.state().counts.steps, 8U);
}

TEST(Firing, ACircleStallsTheLaneAndIsNamed) {
  const Ran run(R"(variable = [{name = "n"}]
      caution = [{name = "go", expr = "t >= 1", do = ["n = 1"]}, {name = "ping", expr = "n == 1", do = ["n = 2"]},
                 {name = "pong", expr = "n == 2", do = ["n = 1"]}])",
                2);
  EXPECT_EQ(run.state().status, Status::stalled);
  EXPECT_THAT(run.state().message,
              testing::AllOf(HasSubstr("\"ping\", \"pong\""), testing::Not(HasSubstr("\"go\""))));
}

TEST(Firing, AConditionFiresAtTheStartIfItHoldsAndGoesOnHolding) {
  const auto at_start = [](const char* caution) {
    const Ran run(fmt::format("world.gravity = [0, -10]\nparticle = [{{name = 'b', velocity = [1, 0]}}]\n"
                              "variable = [{{name = 'n'}}]\n[[caution]]\n{}",
                              caution),
                  0.5);
    return std::ranges::count(run.events, 0.0, &Event::t);
  };
  for (const char* caution :
       {"expr = 'b.x < 1'", "expr = 'b.x >= 0'", "expr = 'b.y <= 0'", "expr = 't == 0'",
        "expr = 'mod(t, 12) == 0'", "expr = 'n == 0'", "expr = 'n >= 0'", "expr = 't >= 0'"})
    EXPECT_EQ(at_start(caution), 1) << caution;
  for (const char* caution :
       {"expr = 'b.x <= 0'", "expr = 'b.y >= 0'", "expr = 'b.x > 0'", "expr = 'b.x == 0'", "expr = '1 - b.x'",
        "expr = 't'", "expr = 'mod(t, 12)'", "expr = 'n > 0'", "expr = 'b.x < 1'\nat_start = false",
        "expr = 'b.x < 1'\ndirection = 'falling'"})
    EXPECT_EQ(at_start(caution), 0) << caution;
}

TEST(Firing, DosesBeginAtTheStart) {
  for (const char* method : {"rk4", "dopri5"}) {
    const Ran run(
        "variable = [{name = 'A', rate = '-0.1*A'}]\ncaution = [{expr = 'mod(t, 12) == 0', do = ['A = A + "
        "50']}]",
        30, method);
    EXPECT_NEAR(run.state().variables[0], 50 * (std::exp(-3.0) + std::exp(-1.8) + std::exp(-0.6)), 1e-4)
        << method;
  }
}

TEST(Firing, StopEndsTheRunThere) {
  const std::string shot = "world.gravity = [0, -9.81]\nparticle = [{name = 'shot', velocity = [10, 10]}]\n";
  for (const char* method : {"rk4", "dopri5", "verlet", "trapezoid"}) {
    Ran run(shot + "caution = [{name = 'ground', expr = 'shot.y <= 0', do = ['stop']}]", 10, method);
    EXPECT_NEAR(run.state().t, 20 / 9.81, 1e-11) << method;
    EXPECT_EQ(run.state().status, Status::ok);
    EXPECT_THAT(run.state().message, HasSubstr("\"ground\""));
    EXPECT_FALSE(run.lane.step());
  }
  EXPECT_NEAR(Ran(shot + "rule = [{when = 'shot.vy < 0', do = ['stop']}]", 10).state().t, 1.02, 1e-12);
}

TEST(Firing, PreIsTheValueBeforeTheDo) {
  const Ran run(
      R"x(particle = [{name = "a", velocity = [1, 0]}, {name = "b", position = [1, 0], velocity = [-3, 0]}]
      caution = [{expr = "b.x - a.x", do = ["a.vx = b.vx", "b.vx = pre(a.vx)"]}])x",
      1.25);
  EXPECT_NEAR(run.x(0).x, 0.25 - 3, 1e-10);
  EXPECT_NEAR(run.x(1).x, 0.25 + 1, 1e-10);
}

TEST(Firing, AConditionThatHasHeldAllAlongDoesNotFireAgain) {
  for (const char* scene : {// The `do` puts it deeper, where it rises and falls.
                            "variable = [{name = 'q', value = 1, rate = 'exp(-1.5*t) - q'}]\ncaution = "
                            "[{expr = 'q < 0.25', direction = "
                            "'rising', do = ['q = 0']}]",
                            // The `do` turns the motor off, and something else turns it on again.
                            "variable = [{name = 'q', rate = 'on'}, {name = 'on', value = 1}]\nrule = [{when "
                            "= 't > 2', do = ['on = "
                            "1']}]\ncaution = [{expr = 'q >= 1', direction = 'rising', do = ['on = 0']}]"}) {
    for (const char* method : {"rk4", "dopri5"})
      EXPECT_EQ(Ran(scene, 6, method).events.size(), 1U) << scene << method;
  }
}

TEST(Firing, OnePartOfAnOrTakesOverFromAnotherWithNoLapse) {
  for (const char* part : {"q > 0.3", "t > 0.3", "t >= 0.3"}) {
    const Ran run(
        fmt::format("variable = [{{name = 'q', rate = '1'}}, {{name = 'n'}}, {{name = 'w', value = 1}}]\n"
                    "caution = [{{expr = '{0}', do = ['w = 0']}}, {{expr = '{0} || w > 0.7', direction = "
                    "'rising', do = ['n = n + 1']}}]",
                    part),
        1, "dopri5");
    EXPECT_EQ(run.state().variables[1], 1) << part;
  }
}

TEST(Firing, FrictionThatStopsABallRightAtAStepsEndMakesItsSpeedZero) {
  const Ran run(
      "world = {gravity = [0, -10]}\nparticle = [{name = 'b', position = [0, 0.05], velocity = [3, "
      "0]}]\nwall = "
      "[{point = [0, 0], normal = [0, 1], friction = 0.5}]\ncaution = [{expr = 'b.vx <= 0', do = ['stop']}]",
      2, "rk4");
  EXPECT_NEAR(run.state().t, 0.6, 1e-5);
}

TEST(Firing, EventsThatPileUpStallTheLaneWhereTheyDo) {
  // Two tanks lose 1/4 more than one hose brings, so both are empty at t = 8.
  const Ran run(
      "variable = [{name = 'a', value = 1, rate = '0.25 - 0.75*q'}, {name = 'b', value = 1, rate = '0.75*q - "
      "0.5'}, "
      "{name = 'q'}]\ncaution = [{name = 'left', expr = 'a', direction = 'falling', do = ['q = 0']}, {name = "
      "'right', expr = 'b', direction = 'falling', do = ['q = 1']}]",
      10, "dopri5");
  EXPECT_NEAR(run.state().t, 8, 1e-8);
  EXPECT_THAT(run.state().message, HasSubstr(R"("left", "right" set each other off)"));
  EXPECT_LT(run.state().counts.steps, 200'000U);
}

TEST(Firing, AFloorHoldsAMethodWhoseVelocityIsNotThatOfItsPath) {
  // It has bounced itself out by t = 4.1.
  for (const char* bounce : {"q.v = -0.8*q.v", "q.v = 0.8*abs(q.v)"}) {
    for (const char* method : {"symplectic-euler", "backward-euler", "verlet"}) {
      const Ran run(fmt::format("variable = [{{name = 'q', value = 1, acceleration = '-9.81'}}]\ncaution = "
                                "[{{expr = 'q < 0', direction = 'rising', do = ['{}']}}]",
                                bounce),
                    10, method);
      EXPECT_EQ(run.state().t, 10) << bounce << method << run.state().message;
      EXPECT_NEAR(run.state().variables[0], 0, 1e-3) << bounce << method;
    }
  }
}

TEST(Firing, ABlowPassesAlongBallsThatTouch) {
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(R"x(variable = [{name = 'a', value = -1, velocity = 1, acceleration = '0'},
                    {name = 'b', value = 1, acceleration = '0'}, {name = 'c', value = 2, acceleration = '0'}]
        caution = [{expr = 'b - a <= 1 && a.v > b.v', do = ['a.v = pre(b.v)', 'b.v = pre(a.v)']},
                   {expr = 'c - b <= 1 && b.v > c.v', do = ['b.v = pre(c.v)', 'c.v = pre(b.v)']}])x",
                  3, method);
    EXPECT_THAT(run.state().variables,
                testing::Pointwise(testing::DoubleNear(1e-9), {0.0, 1.0, 4.0, 0.0, 0.0, 1.0}))
        << method;
  }
}

TEST(Firing, ALadderLeavesTheWallAtTwoThirdsOfItsHeight) {
  // Its foot then has the speed sqrt(8 g y³/27), with y = 0.8 the first height, and both ends keep half of
  // it.
  for (const char* method : {"rk4", "dopri5"}) {
    Ran run(R"(world.gravity = [0, -1]
        particle = [{name = 'top', position = [0, 0.8]}, {name = 'foot', position = [0.6, 0]}]
        rod = [{from = 'top', to = 'foot'}]
        caution = [{expr = 'top.x < 0', direction = 'rising', do = ['top.vx = 0']},
                   {expr = 'foot.y < 0', direction = 'rising', do = ['foot.vy = 0']},
                   {expr = 'top.y < 0.1', do = ['stop']}])",
            9, method);
    EXPECT_NEAR(run.x(0).y, 0.1, 1e-6) << method << run.state().message;
    EXPECT_NEAR(run.v(0).x + run.v(1).x, std::sqrt(8 * 0.512 / 27), 1e-5) << method;
  }
}

TEST(Firing, AConditionSeesTheMotionComeToRest) {
  // Friction of 2 stops a speed of 5.
  for (const auto& [friction, rests] :
       {std::pair("['-2*sign(vx)', 0]", "b.vx <= 0"),
        {"['-2*sign(vx)', 0]", "b.vx == 0"},
        {"['-2*vx/hypot(vx, vy)', '-2*vy/hypot(vx, vy)']", "hypot(b.vx, b.vy) <= 0"}}) {
    for (const char* method : {"dopri5", "radau5"}) {
      const Ran run(fmt::format("particle = [{{name = 'b', velocity = [5, 0]}}]\nforce = [{{value = {}}}]\n"
                                "caution = [{{expr = '{}', do = ['stop']}}]",
                                friction, rests),
                    9, method);
      EXPECT_NEAR(run.state().t, 2.5, 1e-6) << rests << method;
    }
  }
}

TEST(Firing, ADoThatMovesItsOwnGoalKeepsUp) {
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(
        "variable = [{name = 'q', rate = 'cos(t)'}, {name = 'peak'}]\n"
        "caution = [{expr = 'q > peak', direction = 'rising', do = ['peak = q']}]",
        3, method);
    EXPECT_NEAR(run.state().variables[1], 1, 1e-4) << method;
  }
}

TEST(Firing, WhatSpillsOverIsAddedUp) {
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(
        "variable = [{name = 'level', rate = '0.3'}, {name = 'lost'}]\ncaution = [{expr = 'level > 1', "
        "direction = 'rising', do = ['lost = lost + level - 1', 'level = 1']}]",
        10, method);
    EXPECT_THAT(run.state().variables, testing::Pointwise(testing::DoubleNear(1e-9), {1.0, 2.0})) << method;
  }
}

TEST(Firing, AClampHoldsOutAgainstARule) {
  const Ran run(
      "variable = [{name = 'fuel', value = 1}, {name = 'q', rate = '1'}]\nrule = [{do = ['fuel = fuel - "
      "0.7*dt']}]\ncaution = [{expr = 'fuel < 0', direction = 'rising', do = ['fuel = 0']}]",
      3);
  EXPECT_EQ(run.state().variables[0], 0);
}

TEST(Firing, ABallBouncesItselfOutInSinglePrecision) {
  const Ran run(
      "simulation.precision = 'single'\nvariable = [{name = 'q', value = 1, acceleration = '-9.81'}]\n"
      "caution = [{expr = 'q < 0', direction = 'rising', do = ['q.v = -0.8*q.v']}]",
      6);
  EXPECT_NEAR(run.events.back().t, 9 * std::sqrt(2 / 9.81), 0.1);
  EXPECT_NEAR(run.state().variables[0], 0, 1e-4);
}

TEST(Firing, APartOfAConditionMayHoldOnItsEdgeWhileAnotherMayNot) {
  // The speed is 30 exp(-t/10) - 20.
  for (const auto& [rests, t] :
       {std::pair("q.v <= 0 && q > 1", 10 * std::log(1.5)), {"q.v < 0 && q >= 1", 9}}) {
    for (const char* method : {"dopri5", "radau5"}) {
      const Ran run(
          fmt::format("variable = [{{name = 'q', velocity = 10, acceleration = '-2*sign(q.v) - q.v/10'}}]\n"
                      "caution = [{{expr = '{}', do = ['stop']}}]",
                      rests),
          9, method);
      EXPECT_NEAR(run.state().t, t, 1e-5) << rests << method;
    }
  }
}

TEST(Firing, ATankThatRunsDryEverMoreSlowlyIsEmpty) {
  // The level is (1 - t/4)².
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(
        "variable = [{name = 'h', value = 1, rate = '-sqrt(max(h, 0))/2'}]\ncaution = [{expr = 'h <= 0', do "
        "= ['stop']}]",
        9, method);
    EXPECT_NEAR(run.state().t, 4, 0.02) << method;
  }
}

TEST(Firing, WhatStartsOnAFloorNeverFalls) {
  // It lifts off at t = 2, and has a speed of 2.5 when the motor is cut.
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(R"(simulation.switches = true
        variable = [{name = 'q', acceleration = 't < 3 ? 5*t - 10 : -10'}]
        caution = [{expr = 'q.v < 0', do = ['stop']}, {expr = 'q < 0', do = ['q = 0', 'q.v = 0']}])",
                  9, method);
    EXPECT_NEAR(run.state().t, 3.25, 1e-6) << method;
    EXPECT_EQ(run.events.size(), 2U) << method;
  }
}

TEST(Firing, AStaircaseDiffersFromACounterAtEachOfItsSteps) {
  for (const char* now : {"floor(t)", "mod(floor(q), 2)"}) {
    for (const char* method : {"rk4", "dopri5"}) {
      const Ran run(fmt::format("variable = [{{name = 'q', rate = '1'}}, {{name = 'last'}}]\n"
                                "caution = [{{expr = '{0} != last', do = ['last = {0}']}}]",
                                now),
                    3.5, method);
      ASSERT_EQ(run.events.size(), 3U) << now << method;
      EXPECT_NEAR(run.events.back().t, 3, 1e-9) << now << method;
    }
  }
}

TEST(Firing, AConditionSeesABallTouchAWall) {
  using enum scene::ContactMode;
  for (const char* lands : {"b.y <= 0.1 && t > 0", "b.y <= 0.1 && b.vy < 0"}) {
    for (const auto& [method, mode] : {std::pair("rk4", caution), {"dopri5", caution}, {"rk4", swept}}) {
      const Ran run(
          fmt::format(
              "world.gravity = [0, -9.81]\nwall = [{{point = [0, 0], normal = [0, 1], restitution = 0.5}}]\n"
              "particle = [{{name = 'b', position = [0, 0.1], velocity = [10, 10], radius = 0.1}}]\n"
              "caution = [{{expr = '{}', do = ['stop']}}]",
              lands),
          5, method, mode);
      EXPECT_NEAR(run.state().t, 20 / 9.81, 1e-4) << lands << method << (mode == swept);
    }
  }
}

TEST(Firing, EachTouchCountsOnceAndNoneGoesThrough) {
  using enum scene::ContactMode;
  // It lands at t = 1, 3, 5, 7 and 9.
  for (const auto& [condition, count] : {std::pair("b.y <= 0.3", 5), {"b.y < 0.3", 0}}) {
    for (const auto mode : {caution, swept}) {
      const Ran run(fmt::format(R"(simulation.dt = 0.013
          world.gravity = [0, -2]
          wall = [{{point = [0, 0], normal = [0, 1]}}]
          particle = [{{name = 'b', position = [0, 1.3], radius = 0.3}}]
          variable = [{{name = 'n'}}]
          caution = [{{expr = '{}', do = ['n = n + 1']}}])",
                                condition),
                    10, "rk4", mode);
      EXPECT_THAT(run.state().variables, ElementsAre(count)) << condition << (mode == swept);
    }
  }
}

TEST(Firing, WhatFrictionStopsNeverGoesBackwards) {
  for (const char* friction :
       {"wall = [{point = [0, 0], normal = [0, 1], friction = 0.3}]\nworld.gravity = [0, -10]",
        "force = [{value = ['-3*sign(vx)', 0]}]"}) {
    for (const char* method : {"dopri5", "radau5"}) {
      const Ran run(fmt::format("{}\nparticle = [{{name = 'b', velocity = [3, 0], radius = 0}}]\n"
                                "caution = [{{expr = 'b.vx < 0', do = ['stop']}}]",
                                friction),
                    3, method);
      EXPECT_EQ(run.state().t, 3) << friction << method;
    }
  }
}

TEST(Firing, AConditionSeesALandingAtAStepsVeryEnd) {
  // It has fallen 5 at t = 1.
  for (const auto& [normal, lands, t] : {std::tuple("[0, 1]", "b.vy == 0 && b.y <= 0", 1),
                                         {"[3, 4]", "3*b.x + 4*b.y <= 0", 1},
                                         {"[0, 1]", "b.y < 0", 3}}) {
    for (const char* method : {"rk4", "dopri5", "radau5"}) {
      const Ran run(
          fmt::format("world.gravity = [0, -10]\nwall = [{{point = [0, 0], normal = {}, restitution = 0}}]\n"
                      "particle = [{{name = 'b', position = [0, 5], radius = 0}}]\ncaution = [{{expr = '{}', "
                      "do = ['stop']}}]",
                      normal, lands),
          3, method);
      EXPECT_NEAR(run.state().t, t, 1e-4) << lands << method;
    }
  }
}

TEST(Firing, AConditionThatHoldsOnAFloorFailsAtLiftOff) {
  const Ran run(R"(world.gravity = [0, -10]
      wall = [{point = [0, 0], normal = [0, 1]}]
      particle = [{name = 'b', radius = 0}]
      force = [{value = [0, '5*t']}]
      caution = [{expr = 'b.y <= 0', direction = 'falling', do = ['stop']}])",
                3);
  EXPECT_NEAR(run.state().t, 2, 0.011);
}

}  // namespace
}  // namespace phasebox::step
