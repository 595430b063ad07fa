// The sparse solver and Newton's fallbacks, on cloth that is stiff enough to buckle.

#include <gtest/gtest.h>

#include "analysis/reference.hpp"
#include "elements/registry.hpp"
#include "sim/open.hpp"
#include "step/lane.hpp"
#include "support/runs.hpp"

namespace phasebox {
namespace {

constexpr double h = 1. / 60;

std::shared_ptr<const physics::Model> cloth(const std::string& damping = "0.01") {
  const std::string text =
      "world.gravity = [0, -9.81]\n[[grid]]\nname = 'c'\ncount = [12, 12]\nacross = [0.01, 0, 0]\n"
      "down = [0, 0, 0.01]\nmass = 0.001\nstiffness = 1e4\ndamping = " +
      damping + "\npin = 'first-row'\n";
  return elements::make_model(sim::checked_document(text, "cloth.toml").scene());
}

TEST(ImplicitCloth, EveryBackwardEulerStepSolvesItsEquationAndLosesEnergy) {
  // Light dampers are left out of Newton's matrix in part, and heavy ones are not.
  for (const char* damping : {"0.01", "0.3", "3"}) {
    step::Lane lane(cloth(damping), {.method = "backward-euler", .dt = h});
    ode::Equation f(lane.system());
    ode::Vector start;
    for (int i = 0; i < 30; ++i) {
      const ode::Vector u = lane.state().u;
      const double energy = lane.energy().total;
      ASSERT_TRUE(lane.step()) << lane.state().message;
      start = f(lane.state().u, lane.state().t);
      start = lane.state().u - h * start;
      EXPECT_LT(sim::ErrorNorm()(start, u), 1e-8) << i;
      EXPECT_LT(lane.energy().total, energy) << i;
    }
  }
}

TEST(ImplicitCloth, AStepDoesNotDependOnWhatTheSolverDidBefore) {
  for (const char* id : {"linearized-euler", "bdf2", "radau5"}) {
    step::Lane lane(cloth(), {.method = id, .dt = h});
    for (int i = 0; i < 5; ++i) lane.step();
    step::Lane twin(cloth(), lane.settings());
    twin.restore(lane.state());
    ASSERT_TRUE(lane.step() && twin.step());
    EXPECT_TRUE(lane.state().u == twin.state().u) << id;
  }
}

TEST(ImplicitCloth, BaraffWitkinHoldsAClothThatIsPressedOntoABall) {
  // With so fine a threshold its particles come to rest on the ball while the springs still press them hard.
  testing_support::Ran run(
      "simulation.dt = 0.02\nworld.gravity = [0, -9.81]\ncontacts.threshold = 1e-6\n"
      "grid = [{count = [15, 15], origin = [-0.7, 1.1, -0.7], across = [0.1, 0, 0], down = [0, 0, 0.1], mass "
      "= 0.002, "
      "radius = 0.01, stiffness = 50, damping = 0.01}]\nwall = [{center = [0, 0.6, 0], radius = 0.4, "
      "restitution = 0}]",
      0, "baraff-witkin", scene::ContactMode::swept);
  const double start = run.lane.energy().total;
  while (run.lane.step(0.8)) EXPECT_LT(run.lane.energy().total, 1.02 * start) << run.state().t;
}

}  // namespace
}  // namespace phasebox
