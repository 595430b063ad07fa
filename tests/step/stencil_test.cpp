// Rows of unknowns, against closed forms and against the same equations written out one by one.

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "integrators/method.hpp"
#include "support/runs.hpp"

namespace phasebox::physics {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::Pointwise;
using testing_support::Ran;

TEST(Stencil, ASineOfHeatDecaysByEachMethodsFactor) {
  const std::string text = R"toml(
simulation.dt = 0.2
variable = [{ name = "u", count = 2000, value = "sin(700 pi (i + 1)/2001)", rate = "u[i-1] - 2u[i] + u[i+1]" }])toml";
  const double z = -0.2 * 4 * std::pow(std::sin(700 * pi / 4002), 2);
  for (const auto& [method, factor] :
       std::map<std::string, double>{{"euler", 1 + z},
                                     {"rk4", 1 + z + z * z / 2 + z * z * z / 6 + z * z * z * z / 24},
                                     {"backward-euler", 1 / (1 - z)},
                                     {"trapezoid", (2 + z) / (2 - z)}}) {
    const Ran run(text, 1, method);
    for (const std::size_t i : {0, 1, 777, 1999}) {
      EXPECT_NEAR(run.state().variables[i],
                  std::pow(factor, 5) * std::sin(700 * pi * static_cast<double>(i + 1) / 2001), 1e-11)
          << method << i;
    }
  }
}

TEST(Stencil, EveryMethodStepsARowAsItDoesItsElementsWrittenOut) {
  const std::string settings = "simulation = { dt = 0.05, tolerance = 1e-10 }\n";
  const std::string row = R"toml(
[[variable]]
name = "u"
count = 4
value = "i^2/9"
acceleration = "u[i-1] - 2u[i] + u[i+1] + (u[i-1]' - u[i]')/5 + i sin(mean(u[i+1]^2, u))/7"
ends = ["sin(t)", "u[2]"])toml";
  const std::string written_out = R"toml(
formulas.s = "sin((b^2 + c^2 + d^2 + c^2)/4)/7"
variable = [
  { name = "a", acceleration = "sin(t) - 2a + b + (cos(t) - a')/5" },
  { name = "b", value = "1/9", acceleration = "a - 2b + c + (a' - b')/5 + s" },
  { name = "c", value = "4/9", acceleration = "b - 2c + d + (b' - c')/5 + 2s" },
  { name = "d", value = 1, acceleration = "c - 2d + c + (c' - d')/5 + 3s" }])toml";
  for (const integrators::Method& method : integrators::builtin_methods()) {
    const Ran expected(settings + written_out, 2, method.id);
    EXPECT_THAT(Ran(settings + row, 2, method.id).state().variables,
                Pointwise(DoubleNear(method.adaptive() ? 1e-4 : 1e-10), expected.state().variables))
        << method.id;
  }
}

TEST(Stencil, UpwindAtTheCflLimitCarriesARingRoundExactly) {
  const Ran run(R"toml(
simulation = { dt = 1, methods = ["euler"] }
variable = [{ name = "u", count = 5, ends = "periodic", value = [1, 2, 3, 4, 5], rate = "u[i-1] - u[i]" }])toml",
                7);
  EXPECT_THAT(run.state().variables, testing::ElementsAre(4, 5, 1, 2, 3));
}

TEST(Stencil, ElementsTakeTurnsInOrder) {
  // Each sees the new value before it, so one step of length 1 fills the row from its first end.
  const Ran run(R"toml(
simulation = { dt = 1, methods = ["symplectic-euler"] }
variable = [{ name = "u", count = 30000, ends = [3, 0], rate = "u[i-1] - u[i]" }])toml",
                1);
  EXPECT_THAT(run.state().variables, testing::Each(3));
}

TEST(Stencil, RowsOfTwoLengthsAndATableOfNumbersKeepTheirHeat) {
  // Fluxes live between the cells, and none passes the ends.
  Ran run(R"toml(
simulation = { dt = 0.5, methods = ["backward-euler"], energy = "sum(u[i], u)" }
variable = [{ name = "D", count = 7, value = [0, 1, 2, 3, 2, 1, 0] },
            { name = "flux", count = 7, rate = "D[i] (u[i-1] - u[i]) - flux[i]" },
            { name = "u", count = 6, value = "6(i == 0)", rate = "flux[i] - flux[i+1]" }])toml",
          100);
  for (std::size_t i = 14; i < 20; ++i) EXPECT_NEAR(run.state().variables[i], 1, 1e-9);
  EXPECT_NEAR(run.lane.energy().total, 6, 1e-12);
}

TEST(Stencil, AnAdaptiveStepLandsOnEachElementsSwitchAndLeapsNoPulse) {
  const std::string settings = "simulation = { methods = ['dopri5'] }\n";
  const Ran switched(
      settings + "variable = [{ name = 'u', count = 5, rate = 'if(u[i] < i + 0.5, 1, 3) + 0u[i-1]' }]", 6);
  const Ran pulsed(
      settings + "variable = [{ name = 'u', count = 5, value = 1, rate = 'exp(-(100(t - 7i - 9))^2)' }]", 50);
  for (std::size_t i = 0; i < 5; ++i) {
    const double edge = static_cast<double>(i) + 0.5;
    EXPECT_NEAR(switched.state().variables[i], edge + 3 * (6 - edge), 1e-9);
    EXPECT_NEAR(pulsed.state().variables[i], 1 + std::sqrt(pi) / 100, 1e-4);
  }
}

TEST(Stencil, CautionsWatchRowsAndAssignToTheirElements) {
  const Ran run(R"toml(
parameters.n = 4
simulation.dt = 0.3
variable = [{ name = "u", count = "n", rate = "i" }, { name = "when" }]
caution = [{ expr = "sum(u[i], u) > 6 && when == 0", do = ["when = t", "u[n - 1] = -u[n - 1]"] }])toml",
                2);
  EXPECT_THAT(run.state().variables, Pointwise(DoubleNear(1e-9), {0.0, 2.0, 4.0, 0.0, 1.0}));
}

TEST(Stencil, AFieldOfParticlesReadsARow) {
  const Ran run(R"toml(
particle = [{ name = "p" }]
force = [{ value = ["mean(u[i], u) + u[2]", 0] }]
variable = [{ name = "u", count = 3, rate = "i" }])toml",
                2);
  EXPECT_NEAR(run.x().x, 3 * 8.0 / 6, 1e-12);
}

}  // namespace
}  // namespace phasebox::physics
