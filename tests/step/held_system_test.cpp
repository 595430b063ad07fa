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

}  // namespace
}  // namespace phasebox::step
