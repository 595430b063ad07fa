// What happens in no time: a path that turns or jumps, an impact under a caution, a particle put out of a
// wall.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/runs.hpp"

namespace phasebox::testing_support {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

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

TEST(Jolts, AJumpThatADamperWouldFeelGetsAWarning) {
  const std::string damper = "spring = [{from = 'p1', to = 'p2', stiffness = 0, damping = 2}]";
  Ran jump(towed("t > 0.5 ? 0.1 : 0", damper), 1);
  ASSERT_EQ(jump.lane.warnings().size(), 1U);
  EXPECT_THAT(jump.lane.warnings()[0].text, HasSubstr("the path of \"p1\" jumps"));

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
}  // namespace phasebox::testing_support
