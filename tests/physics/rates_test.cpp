#include "physics/rates.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/runs.hpp"

namespace phasebox::physics {
namespace {

using testing_support::model_of;
using testing_support::Ran;

double rate_at_start(const std::string& scene, const std::string& expression) {
  const auto model = model_of(scene);
  Scope scope(model->scene());
  const expr::Expression rate = scope.compile(rate_of_change(scope, *model, scope.parse(expression)));
  scope.load({}, {}, 0, Mobility(*model, {}));
  return rate();
}

/// u = 0, 1, 4, 9, 16 between ends of 7 and 10, so u' = 8, 2, 2, 2, -13.
const std::string hot_rod = R"(
variable = [{name = "u", count = 5, value = "i^2", ends = [7, 10], rate = "u[i-1] - 2*u[i] + u[i+1]"}])";

TEST(Rates, OfASumOverARowComeFromItsEquationAndItsEnds) {
  EXPECT_DOUBLE_EQ(rate_at_start(hot_rod, "sum(u[i], u)"), 1);
  EXPECT_DOUBLE_EQ(rate_at_start(hot_rod, "mean(i*u[i], u)"), (2 + 4 + 6 - 52) / 5.0);
  // Σ u[i]' u[i+1] + u[i] u[i+1]'
  EXPECT_DOUBLE_EQ(rate_at_start(hot_rod, "sum(u[i]*u[i+1], u)"),
                   (8 + 8 + 18 + 32 - 130) + (0 + 2 + 8 - 117));
  EXPECT_DOUBLE_EQ(rate_at_start(hot_rod, "sum(u[i]*sum(u[i], u), u)"), 2 * 30 * 1);
}

TEST(Rates, OfASumSeeEachElementsOwnIndexAndAcceleration) {
  const std::string ring = R"(
variable = [{name = "u", count = 4, value = "i", ends = "periodic", acceleration = "i*u[i+1]"}])";
  EXPECT_DOUBLE_EQ(rate_at_start(ring, "sum(i*u[i+1].v, u)"), 0 * 2 + 1 * 6 + 2 * 0 + 3 * 0);
}

// The mean decays as exp(-t), and takes the particle's potential energy with it.
TEST(Rates, BookTheWorkOfARowThatMovesAPotential) {
  Ran run(R"toml(particle = [{position = [0, 0]}]
variable = [{name = "u", count = 5, value = "i", ends = "periodic", rate = "u[i+1] - 2*u[i]"}]
force = [{value = [0, 0], potential = "mean(u[i], u)"}])toml",
          1);
  EXPECT_NEAR(run.lane.energy().work, 2 * std::exp(-1) - 2, 1e-7);
  EXPECT_NEAR(run.lane.energy().error(), 0, 1e-7);
}

// A block that is pressed against a floor, which a row lifts as t²/2 + t.
TEST(Rates, LetAHoldFollowASumOverARow) {
  Ran run(R"toml(simulation.methods = ["dopri5"]
variable = [{name = "u", count = 5, rate = "t + i/2"}, {name = "s", value = 0.1, acceleration = "-10"}]
caution = [{expr = "s - mean(u[i], u)", direction = "falling", do = "s.v = t + 1"}])toml",
          2);
  EXPECT_EQ(run.state().status, step::Status::ok);
  EXPECT_EQ(run.state().holds.size(), 1U);
  EXPECT_NEAR(run.state().u[0], 4, 1e-6);
}

}  // namespace
}  // namespace phasebox::physics
