// Switches, limits on the step, and defaults that suit a scene's size.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing_support::Ran;

std::string pushed(const std::string& force, const std::string& settings = "") {
  return "simulation = {" + settings + "}\nparticle = [{}]\nforce = [{value = ['" + force + "', '0']}]";
}

std::vector<std::string> warnings_of(Ran& run) { return sentences_of(run.lane.warnings()); }

/// Forces that each give a speed of 1 by t = 20.
const std::array unit_kicks{
    "t > 5 && t < 6 ? 1 : 0",        "abs(t - 5.5) <= 0.5 ? 1 : 0",        "floor(t) == 5 ? 1 : 0",
    "(sign(t - 5) - sign(t - 6))/2", "t >= 5.003 && t < 5.004 ? 1000 : 0", "mod(t + 4, 10) < 0.5 ? 1 : 0"};

TEST(Switches, EveryMethodLandsOnThemAndLogsNoEvent) {
  for (const char* force : unit_kicks) {
    for (const char* method : {"euler", "rk4", "dopri5", "radau5", "verlet", "backward-euler", "bs3"}) {
      Ran run(pushed(force, "switches = true, cautions = false, dt = 0.07"), 20, method);
      EXPECT_NEAR(run.v().x, 1, 1e-7) << force << ' ' << method << ' ' << run.state().message;
      EXPECT_THAT(run.events, IsEmpty());
      EXPECT_THAT(warnings_of(run), IsEmpty()) << force << ' ' << method;
    }
  }
}

TEST(Switches, AnAdaptiveLaneFeelsEveryKickWithThemOrWithout) {
  for (const char* force : unit_kicks) {
    for (const char* method : {"dopri5", "radau5", "bs3", "step-doubling"}) {
      EXPECT_NEAR(Ran(pushed(force), 20, method).v().x, 1, 1e-7) << force << method;
      EXPECT_NEAR(Ran(pushed(force, "switches = false"), 20, method).v().x, 1, 1e-3) << force << method;
    }
  }
}

TEST(Switches, AFixedStepThatMissesAKickSaysSo) {
  Ran narrow(pushed(unit_kicks[4], "dt = 0.07"), 20, "rk4");
  EXPECT_THAT(warnings_of(narrow), Contains(HasSubstr("t >= 5.003")));
  Ran wide(pushed(unit_kicks[0], "dt = 0.07"), 20, "rk4");
  EXPECT_THAT(warnings_of(wide), IsEmpty());
}

TEST(Switches, AMaxStepFindsThePulse) {
  Ran run(pushed(unit_kicks[0], "max_step = 0.1"), 0, "dopri5");
  while (run.lane.step(20)) ASSERT_LE(run.state().last_h, 0.1);
  EXPECT_NEAR(run.v().x, 1, 1e-3);
  EXPECT_THAT(warnings_of(run), IsEmpty());
}

const std::string rubbing =
    "particle = [{position = [1, 0]}]\nforce = [{value = ['-x - 0.12*sign(vx)', '0']}]\n";

TEST(Switches, DryFrictionTakesTheSameFromEachSwing) {
  // Each half period, of π, is a swing about ±0.12, and loses 0.24. The fourth ends at 0.04, where it sticks.
  for (const char* method : {"rk4", "dopri5"}) {
    Ran run(rubbing + "simulation.switches = true", 3 * std::numbers::pi, method);
    EXPECT_NEAR(run.x().x, -0.28, method == std::string("rk4") ? 1e-8 : 1e-5) << method;
  }
}

TEST(StepControl, NothingIsEvaluatedPastTheEnd) {
  // In binary, 0.2 + 0.1 is more than 0.3.
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (method.id == "yoshida4") continue;  // Its first substep is longer than the step.
    const Ran run(pushed("sqrt(0.3 - t)", "dt = 0.1"), 0.3, method.id);
    EXPECT_EQ(run.state().status, Status::ok) << method.id << ' ' << run.state().message;
    EXPECT_NEAR(run.lane.model().velocity(run.state().u, 0).x, std::pow(0.3, 1.5) / 1.5, 0.04) << method.id;
  }
}

TEST(StepControl, AConditionIsACaution) {
  for (const char* condition :
       {"b.x > 1.2345", "1.2345 <= b.x", "b.x == 1.2345", "b.x > 1.2345 && t > 1", "b.x > 1.2345 || t > 2"}) {
    const Ran run(fmt::format("simulation.dt = 0.5\nparticle = [{{name = 'b', velocity = [1, 0]}}]\n"
                              "caution = [{{expr = '{}', direction = 'rising', do = ['b.vx = 0']}}]",
                              condition),
                  3);
    EXPECT_NEAR(run.x().x, 1.2345, 1e-4) << condition;
  }
}

TEST(StepControl, ABallBouncesInABoxOfAnySize) {
  for (const double size : {1e-12, 1e-4, 1.0, 1e12}) {
    const std::string ball =
        fmt::format("particle = [{{name = 'b', position = [{}, 0], velocity = [{}, 0], radius = {}}}]\n",
                    size / 2, size, size / 50);
    const std::string walls = fmt::format(
        "wall = [{{point = [0, 0], normal = [1, 0]}}, {{point = [{}, 0], normal = [-1, 0]}}]\n", size);
    const std::string caution =
        fmt::format("[[caution]]\nexpr = 'b.x > {}'\ndo = ['b.vx = -b.vx']\n", 0.98 * size);
    for (const std::string& text : {ball + walls, ball + caution}) {
      Ran run(text, 1.25);
      EXPECT_NEAR(run.x().x / size, 0.21, 3e-4) << text;
      EXPECT_EQ(run.state().message, "") << text;
      EXPECT_THAT(warnings_of(run), IsEmpty()) << text;
    }
    for (const std::string& text : {ball + walls + "[contacts]\n", ball + caution}) {
      Ran swamped(text + fmt::format("threshold = {:e}", size), 1.25);
      EXPECT_THAT(warnings_of(swamped), Contains(HasSubstr("threshold"))) << text;
    }
  }
}

TEST(StepControl, AnAbsoluteToleranceLargerThanTheStateWarns) {
  const std::string decay = "flow.velocity = ['-x', '0']\nparticle = [{position = [1e-9, 0]}]\n";
  Ran swamped(decay + "simulation.absolute_tolerance = 1e-6", 10, "dopri5");
  EXPECT_THAT(warnings_of(swamped), Contains(HasSubstr("absolute_tolerance")));
  Ran right(decay + "simulation.absolute_tolerance = 1e-20", 10, "dopri5");
  EXPECT_NEAR(right.x().x / (1e-9 * std::exp(-10)), 1, 1e-4);
  EXPECT_THAT(warnings_of(right), IsEmpty());
}

TEST(StepControl, NeitherATinyVariableAmongLargeOnesNorASunThatHardlyMovesWarns) {
  Ran mixed(
      "variable = [{name = 'T', value = 300, rate = '293 - T'}, {name = 'c', value = 1e-9, rate = '-c'}]", 1,
      "dopri5");
  EXPECT_NEAR(mixed.state().variables[1] / 1e-9, std::exp(-1), 1e-6);
  EXPECT_THAT(warnings_of(mixed), IsEmpty());
  for (const char* text :
       {"world.attraction = 1\nparticle = [{}, {mass = 3e-6, position = [1, 0], velocity = [0, 1]}]",
        "world.attraction = 6.674e-11\nparticle = [{mass = 2e30}, "
        "{mass = 6e24, position = [1.5e11, 0], velocity = [0, 3e4]}]"}) {
    Ran orbit(text, 1, "dopri5");
    EXPECT_THAT(warnings_of(orbit), IsEmpty()) << text;
  }
}

TEST(Switches, AVariableMayHaveAnyNameThatTheManualAllows) {
  // A rocket burns from 10 down to 4, and then coasts.
  for (const char* name : {"m", "x", "vx", "r", "h", "energy", "e"}) {
    const Ran run(fmt::format("variable = [{{name = '{0}', value = 10, rate = '{0} > 4 ? -2 : 0'}},\n"
                              "{{name = 'v', rate = '({0} > 4 ? 300/{0} : 0) - 9.81'}}]",
                              name),
                  5, "dopri5");
    EXPECT_NEAR(run.state().variables[1], 150 * std::log(2.5) - 49.05, 1e-3) << name;
  }
}

TEST(Switches, OneThatStartsOnItsEdgeGoesByWhatTheFormulaGivesThere) {
  for (const auto& [rate, end] : {std::pair("floor(q)", 1.5),
                                  {"q >= 1 ? 1 : -1", 1.5},
                                  {"q > 1 ? 1 : -1", 0.5},
                                  {"sign(q - 1)", 1.0}}) {
    const Ran run(fmt::format("variable = [{{name = 'q', value = 1, rate = '{}'}}]", rate), 0.5, "dopri5");
    EXPECT_NEAR(run.state().variables[0], end, 1e-12) << rate;
  }
}

TEST(Switches, OneThatComesToStayOnItsEdgeGoesByWhatTheFormulaGivesThere) {
  for (const char* rate : {"max(0, 2 - t) == 0", "max(0, 2 - q) <= 0", "q == max(q, 2)"}) {
    for (const char* method : {"dopri5", "bs3", "radau5"}) {
      const Ran run(fmt::format("variable = [{{name = 'n', rate = '{}'}}, {{name = 'q', rate = '1'}}]", rate),
                    3, method);
      EXPECT_NEAR(run.state().variables[0], 1, 1e-9) << rate << method;
    }
  }
}

}  // namespace
}  // namespace phasebox::step
