#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/runs.hpp"

namespace phasebox::testing_support {
namespace {

std::string gas(int count, const std::string& potential) {
  return fmt::format("cloud = [{{count = {}, min = [1, 1], max = [19, 19], speed = 1}}]\n", count) +
         (potential.empty() ? "" : fmt::format("pair = [{{potential = '{}'}}]", potential));
}

double closest_pair(const Ran& run) {
  double closest = HUGE_VAL;
  for (std::size_t i = 0; i < run.lane.model().size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) closest = std::min(closest, glm::distance(run.x(i), run.x(j)));
  }
  return closest;
}

TEST(Cloud, StartsOutsideAHardCore) {
  // Both potentials are over 2.5, five times an atom's kinetic energy, at 0.93.
  for (const char* potential : {"4*(r^-12 - r^-6)", "(1 - exp(6*(1.12 - r)))^2 - 1"}) {
    for (const int count : {50, 330}) {
      Ran atoms(gas(count, potential), 0);
      EXPECT_GT(closest_pair(atoms), 0.93) << potential << ", " << count;
      EXPECT_EQ(atoms.lane.model().radius(0), 0.05);
    }
  }
}

TEST(Cloud, FillsItsBoxEvenlyIfTheCoresDoNotFit) {
  EXPECT_GT(closest_pair(Ran(gas(900, "4*(r^-12 - r^-6)"), 0)), 0.9 * 18 / 29);
}

TEST(Cloud, IsNotMovedByASoftPotential) {
  for (const char* potential : {"2*exp(-r^2/0.2)", "1/r", "-1/r", "r^2"})
    EXPECT_EQ(Ran(gas(50, potential), 0).x(49), Ran(gas(50, ""), 0).x(49)) << potential;
}

TEST(Cloud, IsSweptUnlessItIsSmallOrTheSceneSaysOtherwise) {
  const auto mode = [](const std::string& text) { return Ran(text, 0).lane.settings().contacts; };
  EXPECT_EQ(mode(gas(12, "")), scene::ContactMode::caution);
  EXPECT_EQ(mode(gas(13, "")), scene::ContactMode::swept);
  EXPECT_EQ(mode(gas(13, "") + "contacts = {mode = 'caution'}"), scene::ContactMode::caution);
}

}  // namespace
}  // namespace phasebox::testing_support
