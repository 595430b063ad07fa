// Implicit steps whose equations are hard to solve.

#include <gtest/gtest.h>

#include <cmath>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using testing_support::Ran;

TEST(Roots, EveryStepThroughVanDerPolsJumpsSolvesItsEquation) {
  for (const double mu : {20.0, 100.0}) {
    Ran run("simulation.dt = 0.1\nflow.velocity = ['y', '" + std::to_string(mu) +
                "*(1 - x^2)*y - x']\n[[particle]]\nposition = [2, 0]",
            0, "backward-euler");
    for (Vec3 before = run.x(); run.lane.step(2 * mu); before = run.x()) {
      const Vec3 p = run.x();
      ASSERT_NEAR(p.x, before.x + 0.1 * p.y, 1e-8);
      ASSERT_NEAR(p.y, before.y + 0.1 * (mu * (1 - p.x * p.x) * p.y - p.x), 1e-7);
    }
    EXPECT_EQ(run.state().status, Status::ok) << run.state().message;
  }
}

TEST(Roots, ATankDrainsToZeroAndFillsFromIt) {
  // With s = √y, backward Euler's y = u + h (c - √y) is a quadratic in s.
  for (const auto& [start, inflow] : {std::pair(1, 0), {0, 1}}) {
    Ran run("simulation.dt = 0.1\nflow.velocity = ['" + std::to_string(inflow) +
                " - sqrt(x)', '1']\n[[particle]]\nposition = [" + std::to_string(start) + ", 0]",
            0, "backward-euler");
    for (double before = start; run.lane.step(5); before = run.x().x) {
      const double s = (std::sqrt(0.01 + 4 * (before + 0.1 * inflow)) - 0.1) / 2;
      ASSERT_NEAR(run.x().x, s * s, 1e-10) << run.state().t;
    }
    EXPECT_EQ(run.state().status, Status::ok) << run.state().message;
  }
}

TEST(Roots, AFarAwayParticleDoesNotLoosenTheSolve) {
  // y + y² = 1 has the golden ratio's inverse for its root.
  const Ran run(
      "simulation.dt = 1\nflow.velocity = ['-x^2', '0']\nparticle = [{position = [1, 0]}, "
      "{position = [0, 1e13]}]",
      1, "backward-euler");
  EXPECT_NEAR(run.x().x, (std::sqrt(5.0) - 1) / 2, 1e-9);
}

TEST(Roots, AStateThatDecaysToNothingStallsNoImplicitMethod) {
  // By t = 200 it is 0.3 exp(-1000), far below the smallest double.
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (!method.implicit || method.needs_acceleration) continue;
    const Ran run("variable = [{name = 'X', value = 0.3, rate = '-5*X'}]", 200, method.id);
    EXPECT_EQ(run.state().status, Status::ok) << method.id << ": " << run.state().message;
    EXPECT_NEAR(run.state().variables[0], 0, method.adaptive() ? 1e-6 : 1e-290) << method.id;
  }
}

TEST(Roots, ManyEqualTracersJumpAsOneDoes) {
  const auto relaxed = [](int count) {
    std::string text = "simulation.dt = 0.02\nflow.velocity = ['y', '100*((1 - x^2)*y - x)']\n";
    for (int i = 0; i < count; ++i) text += "[[particle]]\nposition = [2, 0]\n";
    const Ran run(text, 2, "backward-euler");
    EXPECT_EQ(run.state().status, Status::ok) << count;
    return run.x().x;
  };
  EXPECT_NEAR(relaxed(13), relaxed(1), 1e-6);
}

}  // namespace
}  // namespace phasebox::step
