// Motion that presses on a surface is held there until it would leave.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using std::numbers::pi;
using testing::ElementsAre;
using testing_support::Ran;

TEST(Held, DryFrictionSticksAfterItsLastSwing) {
  // Each half period, of π, is a swing about ±0.15: from 1 to -0.7, 0.4 and -0.1.
  for (const char* scene :
       {"variable = [{name = 'q', value = 1, acceleration = '-q - 0.15*sign(q.v)'}]",
        "variable = [{name = 'q', value = 1, rate = 'v'}, {name = 'v', rate = '-q + (v > 0 ? -0.15 : "
        "0.15)'}]",
        "variable = [{name = 'q', value = 1, acceleration = '-q - 0.15*(q.v > 0) + 0.15*(2*q.v < 0)'}]"}) {
    for (const auto& [method, error] : {std::pair("dopri5", 1e-5),
                                        {"bs3", 1e-4},
                                        {"radau5", 1e-6},
                                        {"trapezoid", 0.01},
                                        {"backward-euler", 0.03}}) {
      Ran run(scene, 11, method);
      const double stuck = run.state().variables[0];
      run.go_to(100);
      EXPECT_NEAR(stuck, -0.1, error) << scene << method << run.state().message;
      EXPECT_NEAR(run.state().variables[0], stuck, 1e-12) << scene << method;
      EXPECT_FALSE(run.lane.sticking(run.state()).empty()) << scene << method;
    }
  }
}

TEST(Held, ABeltDragsABlockUntilTheSpringPullsItFree) {
  // It rides the belt until x = 1, at t = 2, and then swings about there with the belt's speed.
  for (const char* method : {"rk4", "dopri5", "radau5", "verlet", "gauss4"}) {
    Ran run(
        "simulation = {switches = true, dt = 0.003}\nparticle = [{velocity = [0.5, 0]}]\nforce = [{value = "
        "['-x - sign(vx - 0.5)', 0]}]",
        1.5, method);
    EXPECT_NEAR(run.x().x, 0.75, 1e-12) << method;
    EXPECT_THAT(run.lane.sticking(run.state()), ElementsAre("sign(vx - 0.5)")) << method;
    EXPECT_NEAR(run.lane.energy().error(), 0, 1e-9) << method;
    run.go_to(5);
    EXPECT_NEAR(run.x().x, 1 + 0.5 * std::sin(3), 1e-5) << method;
    EXPECT_THAT(run.lane.sticking(run.state()), ElementsAre()) << method;
  }
}

TEST(Held, AStuckBlockFeelsEveryBriefSlipHoweverLongItsSteps) {
  // It slips while the push exceeds friction, and until the impulse of the excess is spent.
  const double begins = std::asin(1 / 1.02);
  const auto speed = [&](double t) { return 1.02 * (std::cos(begins) - std::cos(t)) - (t - begins); };
  double distance = 0;
  for (int k = 0; speed(begins + (k + 0.5) * 1e-5) > 0; ++k)
    distance += 1e-5 * speed(begins + (k + 0.5) * 1e-5);
  for (const char* method : {"dopri5", "radau5"}) {
    const Ran run("variable = [{name = 'q', acceleration = '(t > 20*pi)*1.02*max(sin(t), 0) - sign(q.v)'}]",
                  30 * pi, method);
    EXPECT_NEAR(run.state().variables[0] / distance, 5, 0.01) << method;
  }
}

TEST(Held, AHundredBlocksEachStopWhereFrictionSays) {
  std::string particles;
  for (int i = 1; i <= 100; ++i)
    particles += fmt::format("{{position = [0, {0}], velocity = [{0}, 0]}},", i / 100.0);
  Ran run("particle = [" + particles + "]\nforce = [{value = ['0.5 - 2.5*sign(vx)', 0]}]", 1, "dopri5");
  for (std::size_t i = 0; i < 100; ++i) EXPECT_NEAR(run.x(i).x, std::pow(run.x(i).y, 2) / 4, 1e-10) << i;
}

TEST(Held, StaticFrictionHoldsWhatKineticFrictionWouldNot) {
  // It slips once the pull t passes 2, against a friction of 1 from then on.
  const Ran run("variable = [{name = 'q', acceleration = 'q.v == 0 ? (t < 2 ? 0 : t - 1) : t - sign(q.v)'}]",
                3, "dopri5");
  EXPECT_NEAR(run.state().variables[0], 1.0 / 2 + 1.0 / 6, 1e-9);
}

TEST(Held, ACountdownRestsAtZero) {
  for (const char* method : {"dopri5", "radau5", "backward-euler"}) {
    // It climbs for 1, and is then held for 0.5.
    const Ran run(R"x(variable = [{name = "u", rate = "w <= 0"}, {name = "w", rate = "-(w > 0)"}]
        caution = [{expr = "u - 1", do = ["u = 0", "w = 0.5"]}])x",
                  30.25, method);
    EXPECT_EQ(run.events.size(), 20U) << method;
    EXPECT_NEAR(run.state().variables[0], 0.25, method[0] == 'b' ? 0.2 : 1e-9) << method;
  }
}

TEST(Held, AnEndStopHoldsUntilThePushReverses) {
  // It arrives at t = 0.707, and leaves at t = 2.
  for (const char* threshold : {"", "threshold = 1e-3"}) {
    for (const char* method : {"rk4", "dopri5", "radau5", "verlet", "gauss4"}) {
      Ran run(fmt::format(
                  "simulation.switches = true\nvariable = [{{name = 's', acceleration = 't < 2 ? 4 : -1'}}]\n"
                  "[[caution]]\nexpr = 's >= 1'\ndo = ['s = 1', 's.v = 0']\n{}",
                  threshold),
              1.9, method);
      EXPECT_NEAR(run.state().variables[0], 1, 1e-14) << method;
      EXPECT_THAT(run.lane.sticking(run.state()), ElementsAre("s >= 1"));
      run.go_to(3);
      EXPECT_NEAR(run.state().variables[0], 0.5, 1e-9) << method;
      EXPECT_EQ(run.events.size(), 1U) << method;
    }
  }
}

TEST(Held, AClampLetsGoWhenItsRateTurns) {
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(
        "variable = [{name = 'u', rate = 'cos(t)'}]\ncaution = [{expr = 'u > 0.5', do = ['u = 0.5']}]", 4,
        method);
    EXPECT_NEAR(run.state().variables[0], 0.5 + std::sin(4) - 1, 1e-5) << method;
    EXPECT_EQ(run.events.size(), 1U) << method;
  }
}

TEST(Held, ABallThatHasBouncedItselfOutRestsOnTheFloor) {
  const std::string bounce = "caution = [{expr = 'y', direction = 'falling', do = ['v = -0.8*v']}]\n";
  const std::string pair = "variable = [{name = 'y', value = 1, rate = 'v'}, {name = 'v', rate = '-9.81'}]\n";
  for (const std::string& scene :
       {pair + bounce,
        pair + "caution = [{expr = 'y'}]\nrule = [{when = 'y <= 0 && v < 0', do = ['v = -0.8*v']}]",
        std::string("variable = [{name = 'y', value = 1, acceleration = '-9.81'}]\ncaution = [{expr = 'y < "
                    "0', do = ['y.v = 0.8*abs(y.v)']}]")}) {
    for (const char* method : {"rk4", "dopri5", "radau5", "midpoint"}) {
      const Ran run(scene, 6, method);
      EXPECT_EQ(run.state().t, 6) << scene << method;
      EXPECT_NEAR(run.state().variables[0], 0, 1e-10) << scene << method;
      EXPECT_NEAR(run.events.back().t, std::sqrt(2 / 9.81) * (1 + 0.8) / (1 - 0.8), 1e-3) << scene << method;
    }
  }
}

TEST(Held, ABallLeavesAShakingTableWhenItFallsFasterThanGravity) {
  // The table is at -cos t - 1 + 2, and it pulls down faster than g = 0.5 from t = 2π/3.
  const double leaves = 2 * pi / 3;
  for (const char* method : {"rk4", "dopri5"}) {
    Ran run(
        "world.gravity = [0, -0.5]\nparticle = [{name = 'b'}]\n"
        "caution = [{expr = 'b.y <= 1 - cos(t)', do = ['b.vy = sin(t)']}]",
        leaves + 1, method);
    EXPECT_NEAR(run.x().y, 1.5 + std::sin(leaves) - 0.25, 1e-5) << method;
    EXPECT_NEAR(run.lane.energy().error(), 0, 1e-5) << method;
  }
}

TEST(Held, ABallThatRattlesOnARoundFloorEndsUpSlidingOnIt) {
  const Ran run(R"x(world.gravity = [0, -10]
      particle = [{name = "b", position = [0.5, 0]}]
      variable = [{name = "k"}]
      caution = [{expr = "hypot(b.x, b.y) > 1", do = ["k = 1.5*(b.vx*b.x + b.vy*b.y)/(b.x^2 + b.y^2)",
                                                      "b.vx = b.vx - k*b.x", "b.vy = b.vy - k*b.y"]}])x",
                10);
  EXPECT_EQ(run.state().t, 10);
  EXPECT_NEAR(glm::length(run.x()), 1, 1e-6);
  EXPECT_LT(run.trials(), 3000U);
}

constexpr std::array landing_methods{"dopri5", "bs3", "radau5"};

TEST(Held, AContactThatIsWrittenFromBothSidesKeepsMomentum) {
  for (const char* method : landing_methods) {
    Ran pulled(
        "variable = [{name = 'a', acceleration = '-sign(a.v - b.v)'}, {name = 'b', acceleration = '1 - "
        "sign(3*b.v - 3*a.v)'}]",
        2, method);
    EXPECT_THAT(pulled.state().variables, testing::Each(testing::DoubleNear(1, 1e-12))) << method;
    Ran rubbed(
        "particle = [{name = 'a', velocity = [3, 0]}, {name = 'b', mass = 2}]\nforce = [{on = 'a', value = "
        "['sign(b.vx - vx)', 0]}, {on = 'b', value = ['vx < a.vx ? 1 : -1', 0]}]",
        9, method);
    EXPECT_NEAR(rubbed.v(0).x, 1, 1e-12) << method;
    EXPECT_NEAR(rubbed.v(1).x, 1, 1e-12) << method;
  }
}

TEST(Held, AHeavyBlockDragsALightOneOffTheFloorOnTime) {
  // The pull t/2 beats the floor's 0.5 at t = 1, and then moves them both.
  for (const double light : {1.0, 1e-4}) {
    for (const char* method : landing_methods) {
      const Ran run(
          fmt::format("variable = [{{name = 'a', acceleration = '(-sign(a.v - b.v) - 0.5*sign(a.v))/{}'}}, "
                      "{{name = 'b', acceleration = 'sign(a.v - b.v) + t/2'}}]",
                      light),
          1.4, method);
      EXPECT_NEAR(run.state().u[3], 0.04 / (1 + light), 1e-8) << light << method;
      EXPECT_LT(run.trials(), 1000U) << light << method;
    }
  }
}

TEST(Held, MoreContactsThanBlocksShareTheLoadAsFarAsTheyCan) {
  // The floor holds each by up to 1, and they hold each other by up to 2. So both go at t = 2.
  for (const char* method : landing_methods) {
    Ran run(
        "variable = [{name = 'a', acceleration = 't - sign(a.v) - 2*sign(a.v - b.v)'}, {name = 'b', "
        "acceleration = '2*sign(a.v - b.v) - sign(b.v)'}]",
        1.99, method);
    EXPECT_NEAR(run.state().u[0], 0, 1e-12) << method;
    run.go_to(3);
    EXPECT_NEAR(run.state().u[3], 0.25, 1e-8) << method;
    EXPECT_LT(run.trials(), 1000U) << method;
  }
}

TEST(Held, BacklashFollowsWhatPushesItAndIsLeftBehind) {
  for (const char* method : landing_methods) {
    const Ran run("variable = [{name = 'p', rate = 'sin(t) - p >= 0.3 && cos(t) > 0 ? cos(t) : 0'}]", 3,
                  method);
    EXPECT_NEAR(run.state().variables[0], 0.7, 1e-6) << method;
    EXPECT_LT(run.trials(), 500U) << method;
  }
}

TEST(Held, ABangBangControlReachesItsGoalAndStays) {
  for (const char* scene :
       {"variable = [{name = 'q', value = 1, acceleration = '-sign(q + q.v*abs(q.v)/2)'}]",
        "variable = [{name = 'q', value = 1, rate = 'v'}, {name = 'v', rate = '-sign(q + 0.4446*v*abs(v))'}]",
        "particle = [{position = [1, 0]}]\nforce = [{value = ['-sign(x + vx*abs(vx)/2)', 0]}]"}) {
    for (const char* method : landing_methods) {
      const Ran run(scene, 100, method);
      EXPECT_LT(ode::max_norm(run.state().u), 1e-6) << scene << method;
      EXPECT_LT(run.trials(), 500U) << scene << method;
    }
  }
}

TEST(Held, ASwitchInASumHoldsAtTheMedian) {
  for (const char* method : landing_methods) {
    const Ran row(
        "variable = [{name = 'z', value = -1, rate = 'mean(sign(u[i] - z), u)'}, {name = 'u', count = 3, "
        "value = "
        "'i^2'}]",
        60, method);
    EXPECT_NEAR(row.state().variables[0], 1, 1e-12) << method;
    const Ran particles(
        "variable = [{name = 'c', value = -1, rate = 'mean(sign(x - c))'}]\nparticle = [{position = [0, 0]}, "
        "{position = [1, 0], velocity = [0.01, 0]}, {position = [4, 0]}]",
        60, method);
    EXPECT_NEAR(particles.state().variables[0], 1.6, 1e-12) << method;
    EXPECT_LT(row.trials() + particles.trials(), 200U) << method;
  }
}

TEST(Held, WhatRestsOnAFloorFallsWhenThatGoes) {
  for (const auto& [floor, more] : {std::pair("(t < 1 ? 0 : -5)", ""),
                                    {"-10*max(t - 1, 0)", ""},
                                    {"0 && t < 1", ""},
                                    {"f", ", {expr = 't > 1', do = ['f = -5']}"}}) {
    for (const char* method : {"rk4", "dopri5", "radau5"}) {
      const Ran run(
          fmt::format("variable = [{{name = 'q', acceleration = '-8'}}, {{name = 'f'}}]\ncaution = [{{expr = "
                      "'q < {}', direction = 'rising', do = ['q.v = 0']}}{}]",
                      floor, more),
          1.5, method);
      EXPECT_NEAR(run.state().variables[0], -1, 1e-8) << floor << method;
    }
  }
}

TEST(Held, AStopThatJumpsInPushesWhatItHolds) {
  const Ran run(
      "variable = [{name = 'q', rate = '1'}]\ncaution = [{expr = 'q > (t < 2 ? 1 : t < 3 ? 0.5 : 9)', "
      "direction = "
      "'rising', do = ['q = t < 2 ? 1 : 0.5']}]",
      4, "dopri5");
  EXPECT_NEAR(run.state().variables[0], 1.5, 1e-8);
}

TEST(Held, ABallComesToRestOnABallOnTheFloor) {
  for (const auto& [floor, blow] :
       {std::pair("'a.v = 0'", "'b.v = a.v'"),
        {"'a.v = -0.5*a.v'",
         "'a.v = 0.25*pre(a.v) + 0.75*pre(b.v)', 'b.v = 0.75*pre(a.v) + 0.25*pre(b.v)'"}}) {
    for (const char* method : {"rk4", "dopri5", "radau5"}) {
      const Ran run(
          fmt::format(
              "variable = [{{name = 'a', value = 1, acceleration = '-10'}}, {{name = 'b', value = 2, "
              "acceleration = '-10'}}]\ncaution = [{{expr = 'a < 0', direction = 'rising', do = [{}]}}, "
              "{{expr = 'b < a + 0.1', direction = 'rising', do = [{}]}}]",
              floor, blow),
          5, method);
      EXPECT_THAT(std::vector(run.state().u.begin(), run.state().u.end()),
                  testing::Pointwise(testing::DoubleNear(1e-7), std::vector{0.0, 0.1, 0.0, 0.0}))
          << floor << method << run.state().message;
      EXPECT_EQ(run.state().t, 5) << floor << method;
    }
  }
}

TEST(Held, AnEndStopLetsGoInAnyUnitOfTime) {
  for (const double unit : {1e-7, 1.0, 1e7}) {
    const Ran run(
        fmt::format("simulation = {{dt = {1:e}}}\nvariable = [{{name = 'q', acceleration = "
                    "'4*sin(t/{0:e})/{0:e}^2'}}]\n"
                    "caution = [{{expr = 'q > 0.1', direction = 'rising', do = ['q = 0.1', 'q.v = 0']}}]",
                    unit, unit / 100),
        4 * unit, "dopri5");
    EXPECT_NEAR(run.state().variables[0], 0.1 + 4 * (pi - 4 - std::sin(4)), 1e-5) << unit;
  }
}

TEST(Held, AnEqualityHoldsOnTheSurface) {
  // It stops at t = 1.
  for (const char* method : landing_methods) {
    const Ran run(
        "variable = [{name = 'q', velocity = 1, acceleration = '-sign(q.v)'}, {name = 'rested', rate = "
        "'q.v == 0'}, {name = 'moved', rate = 'q.v != 0'}]",
        3, method);
    EXPECT_THAT(run.state().variables, testing::Pointwise(testing::DoubleNear(1e-9), {0.5, 2.0, 1.0, 0.0}))
        << method;
  }
}

TEST(Held, AnEmptyTankFillsAgain) {
  // It is empty from t = 2 to 5. Then sqrt(h) = s takes the time -2 s - 2 ln(1 - s).
  for (const char* method : {"rk4", "dopri5", "radau5"}) {
    const Ran run(
        "simulation.switches = true\nvariable = [{name = 'h', value = 1, rate = '(t > 5) - sqrt(h)'}]\n"
        "caution = [{expr = 'h <= 0', direction = 'rising', do = ['h = 0']}]",
        4 + 2 * std::log(2), method);
    EXPECT_NEAR(run.state().variables[0], 0.25, 1e-3) << method << run.state().message;
  }
}

TEST(Held, AKickBreaksAHoldInAnyUnit) {
  for (const double unit : {1e-10, 1.0}) {
    const Ran run(fmt::format("variable = [{{name = 'q', value = {0:e}, rate = '-{0:e}*sign(q)'}}]\n"
                              "caution = [{{expr = 't > 2', do = ['q = q + {0:e}']}}]",
                              unit),
                  2.5, "dopri5");
    EXPECT_NEAR(run.state().variables[0] / unit, 0.5, 1e-9) << unit;
  }
}

}  // namespace
}  // namespace phasebox::step
