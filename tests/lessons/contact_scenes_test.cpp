// What the contact scenes and the large scenes say, as numbers.

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "elements/registry.hpp"
#include "sim/open.hpp"
#include "support/runs.hpp"

namespace phasebox::testing_support {
namespace {

std::shared_ptr<const physics::Model> builtin(const std::string& name) {
  return elements::make_model(sim::open_builtin(name).scene());
}

TEST(Tunnelling, OnlyTheNaiveLaneGoesThrough) {
  const auto scene = builtin("tunnelling");
  const double mirrored = 2 * (0.12 + 0.025) + 2;
  EXPECT_NEAR(Ran(scene, 1, "", scene::ContactMode::naive).x().y, -2, 1e-12);
  EXPECT_NEAR(Ran(scene, 1, "", scene::ContactMode::caution).x().y, mirrored, 0.02);
  EXPECT_NEAR(Ran(scene, 1, "", scene::ContactMode::swept).x().y, mirrored, 1e-8);
}

TEST(ZenoBall, TheBouncesEndWhenTheGeometricSeriesDoes) {
  Ran ball(builtin("zeno-ball"), 5.2);
  EXPECT_NEAR(ball.events.back().t, std::sqrt(4 / 9.8) * 1.75 / 0.25, 0.05);
  EXPECT_LT(glm::distance(ball.v(), Vec3(1, 0, 0)), 1e-12);
}

TEST(TwoRoots, BothCrossingsAreFound) {
  const Ran ball(builtin("two-roots"), 1.4);
  ASSERT_EQ(ball.events.size(), 2U);
  EXPECT_NEAR(ball.events[0].t, 1 - std::sqrt(0.02), 2e-3);
  EXPECT_NEAR(ball.events[1].t, 1 + std::sqrt(0.02), 2e-3);
}

TEST(Cradle, OneBallInIsOneBallOut) {
  Ran cradle(builtin("cradle"), 1.034);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_LT(std::abs(cradle.v(i).x), 0.01);
  EXPECT_NEAR(cradle.x(4).x, 0.4 + std::sin(0.7), 0.005);
}

TEST(Incline, EachBallObeysCoulombsLaw) {
  Ran slopes(builtin("incline"), 1.5);
  const double weight = 9.8 / std::sqrt(1.09);
  EXPECT_NEAR(glm::length(slopes.v(0)), 1.5 * weight * 0.3, 1e-9);
  EXPECT_NEAR(glm::length(slopes.v(1)), 1.5 * weight * 0.1, 1e-9);
  EXPECT_EQ(slopes.v(2), Vec3(0));
}

TEST(Jelly, BackwardEulersExtraDampingIsBookedAsError) {
  const auto scene = builtin("jelly");
  const step::Energy rk4 = Ran(scene, 3, "rk4").lane.energy();
  const step::Energy backward = Ran(scene, 3, "backward-euler").lane.energy();
  EXPECT_LT(std::abs(rk4.error()), 0.01 * rk4.dissipated);
  EXPECT_LT(backward.error(), -0.1 * rk4.dissipated);
}

TEST(Gas, TheEnergyIsSharedOutAndKept) {
  Ran gas(builtin("gas"), 30);
  double cold = 0;
  for (std::size_t i = 151; i <= 300; ++i) cold += glm::dot(gas.v(i), gas.v(i)) / 2;
  EXPECT_NEAR(gas.lane.energy().total, 75 * (4 + 0.04), 1e-9);
  EXPECT_NEAR(cold / gas.lane.energy().total, 0.5, 0.1);
}

TEST(Fountain, TheLedgerBalances) {
  const step::Energy energy = Ran(builtin("fountain"), 4).lane.energy();
  EXPECT_LT(std::abs(energy.error()), 1e-3 * energy.work);
}

TEST(GaltonBoard, TheBinsFillMostInTheMiddle) {
  const Ran board(builtin("galton-board"), 25);
  std::array<int, 3> by_distance{};
  for (std::size_t i = 0; i < board.lane.model().size(); ++i) {
    if (board.x(i).y < 1.4)
      ++by_distance.at(std::abs(board.x(i).x) < 0.48 ? 0 : std::abs(board.x(i).x) < 1.12 ? 1 : 2);
  }
  // Three bins, then four, then four.
  EXPECT_GT(by_distance[0] / 3.0, by_distance[1] / 4.0);
  EXPECT_GT(by_distance[1], 2 * by_distance[2]);
}

TEST(Hourglass, AllTheSandRunsThroughAndItsFallIsDissipated) {
  Ran glass(builtin("hourglass"), 0);
  const auto weighted_height = [&] {
    double sum = 0;
    for (std::size_t i = 0; i < glass.lane.model().size(); ++i) sum += 0.01 * 9.8 * glass.x(i).y;
    return sum;
  };
  const double before = weighted_height();
  glass.go_to(5.5);
  for (std::size_t i = 0; i < glass.lane.model().size(); ++i) ASSERT_LT(glass.x(i).y, -0.6);
  EXPECT_NEAR(glass.lane.energy().dissipated / (before - weighted_height()), 1, 0.03);
}

TEST(Dome, TheBallLeavesAtTwoThirdsOfItsHeight) {
  Ran ball(builtin("dome"), 0);
  while (ball.lane.step(3) && !ball.state().support.empty()) continue;
  EXPECT_NEAR(ball.x().y, 2 * std::cos(0.05), 5e-3);
}

TEST(Piston, TheGasHeatsAsItsRoomShrinksAndGivesTheWorkBack) {
  // Hard discs that cover the share η follow d ln T = (1 + 2η + 3.1η²) d ln η, and η goes from 0.032 to
  // 0.065.
  Ran gas(builtin("piston"), 10);
  EXPECT_NEAR(gas.lane.energy().total / 400, 3.96 / 1.96 * std::exp(2 * 0.033 + 0.005), 0.15);
  gas.go_to(20);
  EXPECT_NEAR(gas.lane.energy().total / 400, 1, 0.1);
  EXPECT_NEAR(gas.lane.energy().error(), 0, 1e-6);
  EXPECT_EQ(gas.lane.energy().dissipated, 0);
}

TEST(RoundBilliard, TheBallKeepsOutOfTheCircleThatItFirstTouched) {
  for (Ran ball(builtin("round-billiard"), 0); ball.lane.step(20);)
    ASSERT_GT(glm::length(ball.x()), 0.42 - 1e-6);
}

TEST(Resonance, TheSwingIsTenTimesTheHandsUnlessTheMethodDampsIt) {
  const auto swing = [](const char* method) {
    Ran mass(builtin("resonance"), 30, method);
    return std::hypot(mass.x().y, mass.v().y / 5);
  };
  EXPECT_NEAR(swing("rk4"), 0.5, 2e-3);
  EXPECT_LT(swing("backward-euler"), 0.2);
}

TEST(BigScenes, TheClothIsStableAndTheGasKeepsItsEnergy) {
  const step::Energy cloth = Ran(builtin("big-cloth"), 1).lane.energy();
  EXPECT_LT(std::abs(cloth.error()), 0.02 * cloth.initial);
  EXPECT_NEAR(Ran(builtin("big-gas"), 0.3).lane.energy().total, 3500 * 2 + 6500 * 0.00125, 1e-7);
}

}  // namespace
}  // namespace phasebox::testing_support
