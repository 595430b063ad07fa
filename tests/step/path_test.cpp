// What happens in no time: a path that turns or jumps, an impact under a caution, a particle put out of a
// wall.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using std::numbers::pi;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing_support::Ran;

std::string towed(const std::string& path, const std::string& link) {
  return fmt::format("particle = [{{path = ['{}', 0]}}, {{position = [-1, 0]}}]\n{}\n", path, link);
}

const std::string tow_rod = "rod = [{from = 'p1', to = 'p2'}]";
const std::string tow_spring = "spring = [{from = 'p1', to = 'p2', stiffness = 100}]";

TEST(Jolts, ARodPassesOnASuddenStartAsWork) {
  for (const double start : {0.0, 0.5, 0.505}) {
    for (const char* way : {"project", "multiplier", "baumgarte"}) {
      for (const char* method : {"rk4", "rattle", "dopri5", "xpbd"}) {
        SCOPED_TRACE(fmt::format("{} {} {}", start, way, method));
        Ran ran(fmt::format("simulation.constraints = '{}'\n", way) +
                    towed(fmt::format("t > {0} ? t - {0} : 0", start), tow_rod),
                1, method);
        EXPECT_NEAR(ran.x(1).x, -start, 1e-9);
        EXPECT_NEAR(ran.lane.energy().work, 0.5, 1e-6);
        EXPECT_NEAR(ran.lane.energy().error(), 0, 1e-6);
      }
    }
  }
}

TEST(Jolts, ARodFollowsAZigzag) {
  Ran ran("simulation.constraints = 'multiplier'\n" + towed("abs(mod(t + 0.123, 0.246) - 0.123)", tow_rod),
          1);
  EXPECT_NEAR(ran.x(1).x, 0.016 - 1, 1e-9);
  EXPECT_NEAR(ran.lane.energy().error(), 0, 1e-9);
  EXPECT_THAT(ran.lane.warnings(), IsEmpty());
}

TEST(Jolts, ASpringsStepResponseIsTheTextbooks) {
  for (const char* path : {"t > 0.5 ? 0.1 : 0", "t >= 0.5 ? 0.1 : 0", "0.05 + 0.05*sign(t - 0.5)"}) {
    Ran ran(towed(path, tow_spring), 1, "rk4");
    EXPECT_NEAR(ran.x(1).x, -0.9 - 0.1 * std::cos(5.0), 1e-6) << path;
    EXPECT_NEAR(ran.lane.energy().work, 0.5, 1e-9) << path;
    EXPECT_EQ(ran.state().counts.steps, 100U) << path;
    EXPECT_THAT(ran.lane.warnings(), IsEmpty()) << path;
  }
}

TEST(Jolts, WavesAreLandedOnHoweverTheyAreSpelled) {
  // x'' = 100 (path - x), from rest. Each jump J of the path at the time s adds J (1 - cos(10 (t - s))).
  constexpr double end = 3.03;
  const auto jumps = [](double first, double period, double size, double sense) {
    double x = 0;
    for (int k = 0; first + k * period < end; ++k)
      x += size * std::pow(sense, k) * (1 - std::cos(10 * (end - first - k * period)));
    return x;
  };
  const double ramp = end - std::sin(10 * end) / 10;
  const std::pair<const char*, double> waves[] = {
      {"0.1*sign(sin(2*pi*t))", jumps(0, 9, 0.1, 1) + jumps(0.5, 0.5, -0.2, -1)},
      {"0.1*ceil(t)", jumps(0, 1, 0.1, 1)},
      {"mod(t, 0.1)", ramp + jumps(0.1, 0.1, -0.1, 1)},
      {"atan(tan(9*t))/9", ramp + jumps(pi / 18, pi / 9, -pi / 9, 1)},
      {"atan2(sin(20*t), cos(20*t))/20", ramp + jumps(pi / 20, pi / 10, -pi / 10, 1)},
      {"abs(t - 0.501) < 0.0005 ? 0.5 : 0", jumps(0.5005, 9, 0.5, 1) + jumps(0.5015, 9, -0.5, 1)}};
  for (const auto& [path, x] : waves) {
    for (const double dt : {0.01, 0.0025, 0.00251}) {
      Ran ran(fmt::format("simulation.dt = {}\n", dt) + towed(path, tow_spring), end, "rk4");
      EXPECT_NEAR(ran.x(1).x, x - 1, 1e4 * std::pow(dt, 4)) << path << " at " << dt;
    }
  }
}

TEST(Jolts, ARodFollowsACornerThatNoSwitchShows) {
  const std::pair<const char*, double> paths[] = {
      {"asin(sin(t))", 3 * pi - 10}, {"acos(cos(t))", 4 * pi - 10}, {"sqrt((t - 0.205)^2) - 0.205", 9.59}};
  for (const auto& [path, x] : paths) {
    Ran ran("simulation.constraints = 'multiplier'\n" + towed(path, tow_rod), 10, "rk4");
    EXPECT_NEAR(ran.x(1).x, x - 1, 1e-6) << path;
    EXPECT_THAT(ran.lane.warnings(), IsEmpty()) << path;
  }
}

std::string counter(const char* expression) {
  return fmt::format(
      "variable = [{{name = 'n'}}]\ncaution = [{{expr = '{}', direction = 'rising', do = ['n = n + 1']}}]\n",
      expression);
}

TEST(Jolts, ACautionThatFallsOnOneFires) {
  const std::pair<const char*, int> cautions[] = {
      {"t >= 3", 1}, {"t - 3", 1}, {"t == 3", 1}, {"mod(t, 1) == 0", 10}, {"p2.vx > 0", 5}};
  for (const auto& [expression, count] : cautions) {
    for (const char* method : {"rk4", "dopri5", "rattle", "xpbd"}) {
      Ran ran(counter(expression) + towed("abs(mod(t + 2, 2) - 1) - 1", tow_rod), 9.5, method);
      EXPECT_EQ(ran.state().variables[0], count) << expression << ' ' << method;
    }
  }
}

TEST(Impacts, ConditionsSeeThemWhereNoForceActs) {
  const auto count = [](const char* expression, double restitution, scene::ContactMode mode) {
    Ran ran(counter(expression) +
                fmt::format(
                    "contacts.particles = true\nparticle = [{{velocity = [1, 0]}}, {{position = [0.5, 0]}}]\n"
                    "wall = [{{point = [1, 0], normal = [-1, 0], restitution = {}}}]",
                    restitution),
            1.2, "rk4", mode);
    EXPECT_EQ(ran.state().status, Status::ok) << expression;
    return ran.state().variables[0];
  };
  for (const auto mode : {scene::ContactMode::caution, scene::ContactMode::swept}) {
    EXPECT_EQ(count("p2.vx > 0", 1, mode), 1);
    EXPECT_EQ(count("p2.vx < 0", 1, mode), 1);
    EXPECT_EQ(count("-p2.vx", 1, mode), 0);
    EXPECT_EQ(count("p2.vx <= 0", 0, mode), 2);  // It holds at the start too.
    EXPECT_EQ(count("p2.vx < 0", 0, mode), 0);
  }
}

TEST(Impacts, AConditionCountsBlowsThatShareAStep) {
  // Galperin's blocks, of masses 1 and 10,000, collide 314 times: every other time with the wall.
  for (const auto mode : {scene::ContactMode::caution, scene::ContactMode::swept}) {
    Ran ran(counter("p1.vx > 0") + R"(
        contacts.particles = true
        particle = [{position = [1, 0]}, {position = [2, 0], velocity = [-1, 0], mass = 1e4}]
        wall = [{point = [0, 0], normal = [1, 0]}])",
            20, "rk4", mode);
    EXPECT_EQ(ran.state().variables[0], 157);
  }
}

TEST(Impacts, AVelocityInAPileDoesNotHoldTheClockStill) {
  for (const char* expression : {"p1.vy", "p1.vy > 0", "mean(vy) + 0.1"}) {
    Ran ran(counter(expression) + R"(
        world.gravity = [0, -9.8]
        contacts = {particles = true, mode = "swept", restitution = 0.5}
        particle = [{position = [0.5, 0.3]}]
        cloud = [{count = 200, min = [0.1, 0.5], max = [1.4, 4], speed = 1}]
        wall = [{point = [0, 0], normal = [0, 1]}, {point = [0, 0], normal = [1, 0]},
                {point = [1.5, 0], normal = [-1, 0]}])",
            0);
    while (ran.trials() < 5000 && ran.lane.step(3)) continue;
    EXPECT_EQ(ran.state().t, 3) << expression;
    ASSERT_EQ(ran.lane.warnings().size(), 1U) << expression;
    EXPECT_THAT(ran.lane.warnings()[0].text, HasSubstr("reads a velocity in a pile"));
  }
}

TEST(Jolts, ADamperFeelsAJumpAsAnImpulse) {
  const std::string damper = "spring = [{from = 'p1', to = 'p2', stiffness = 0, damping = 2}]";
  Ran jump(towed("t > 0.5 ? 0.1 : 0", damper), 1, "rk4");
  EXPECT_NEAR(jump.v(1).x, 2 * 0.1 * std::exp(-2 * 0.5), 1e-8);
  EXPECT_THAT(jump.lane.warnings(), IsEmpty());

  Ran ramp(towed("max(t - 0.505, 0)", damper), 1, "rk4");
  EXPECT_NEAR(ramp.v(1).x, 1 - std::exp(-0.99), 1e-8);
  EXPECT_THAT(ramp.lane.warnings(), IsEmpty());
}

TEST(Jolts, AnAdaptiveMethodFeelsALateBumpInAPath) {
  // Duhamel's integral of A exp(-(t/s)²) at the frequency w leaves the amplitude A w s √π exp(-(w s)²/4).
  const double amplitude = 0.1 * std::sqrt(std::numbers::pi) * std::exp(-0.25);
  for (const char* method : {"dopri5", "radau5"}) {
    Ran ran(towed("0.1*exp(-((t - 5)/0.1)^2)", tow_spring), 8, method);
    EXPECT_NEAR(ran.x(1).x, -1 + amplitude * std::sin(30.0), 1e-4) << method;
  }
}

TEST(Jolts, AfterAReversalARodStillMovesWithItsPath) {
  for (const char* way : {"project", "multiplier"}) {
    Ran ran(fmt::format("simulation = {{reverse_at = 0.5, constraints = '{}'}}\n", way) + towed("t", tow_rod),
            1);
    EXPECT_NEAR(ran.x(1).x, 0, 1e-12) << way;
  }
}

TEST(Impacts, OneThatMakesAConditionTrueFiresIt) {
  const auto count = [](const char* expression, scene::ContactMode mode) {
    // It lands at t = 1, 2, 2.5 and 2.75.
    Ran ran(fmt::format(R"(
        world.gravity = [0, -2]
        particle = [{{name = "b", position = [0, 1.05]}}]
        wall = [{{point = [0, 0], normal = [0, 1], restitution = 0.5}}]
        variable = [{{name = "n"}}]
        caution = [{{expr = "{}", direction = "rising", do = ["n = n + 1"]}}])",
                        expression),
            2.6, "rk4", mode);
    return ran.state().variables[0];
  };
  for (const auto mode : {scene::ContactMode::caution, scene::ContactMode::swept}) {
    EXPECT_EQ(count("b.vy > 0", mode), 3);
    EXPECT_EQ(count("b.vy < 0", mode), 2);
    EXPECT_EQ(count("b.vy", mode), 0);
  }
}

TEST(Overlaps, AParticleThatIsMovedFarGetsAWarning) {
  const auto warnings = [](double x) {
    return Ran(fmt::format("particle = [{{position = [{}, 0]}}]\nwall = [{{center = [0, 0], radius = 1, "
                           "inside = true}}]",
                           x),
               0)
        .lane.warnings();
  };
  EXPECT_THAT(warnings(1), IsEmpty());
  ASSERT_EQ(warnings(3).size(), 1U);
  EXPECT_THAT(warnings(3)[0].text, HasSubstr("moved by 2.05"));
}

}  // namespace
}  // namespace phasebox::step
