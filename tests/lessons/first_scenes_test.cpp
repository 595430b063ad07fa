// What each of the first scenes says about itself, as numbers.

#include <gtest/gtest.h>

#include <cmath>
#include <complex>

#include "elements/registry.hpp"
#include "sim/open.hpp"
#include "step/lane.hpp"

namespace phasebox {
namespace {

/// One of a built-in scene's lanes, run up to a time.
class Ran : public step::Lane {
 public:
  Ran(const std::string& name, std::size_t index, double until, double dt_factor = 1,
      const scene::ParameterValues& parameters = {})
      : Ran(sim::open_builtin(name).scene_with(parameters), index, dt_factor) {
    run_until(until);
  }

 private:
  Ran(const scene::Scene& scene, std::size_t index, double dt_factor)
      : Lane(elements::make_model(scene), scaled(scene.lanes.at(index), dt_factor)) {}

  static scene::Lane scaled(scene::Lane settings, double dt_factor) {
    settings.dt *= dt_factor;
    return settings;
  }
};

TEST(Spiral, EulerWindsOutAndBackwardEulerInByTheSameFactor) {
  const double growth = std::pow(1 + 0.1 * 0.1, 100);
  EXPECT_NEAR(Ran("spiral", 0, 10).energy().total, growth, 1e-9);
  EXPECT_NEAR(Ran("spiral", 1, 10).energy().total, 1 / growth, 1e-9);
  EXPECT_NEAR(glm::length(Ran("spiral", 2, 10).position(0)), 1, 1e-5);
}

TEST(Spiral, HalfTheStepOnlySlowsIt) {
  EXPECT_NEAR(Ran("spiral", 0, 20, 0.5).energy().total, std::pow(1 + 0.05 * 0.05, 400), 1e-9);
}

TEST(ClockCircle, BothEulersStayOnShiftedCircles) {
  // The steps h i e^(inh) are a geometric series, whose partial sums lie on a circle.
  const double h = 0.4;
  const std::complex<double> turn = std::polar(1.0, h);
  for (const std::size_t index : {0, 1}) {
    const std::complex<double> arm = std::complex(0.0, h) * (index == 0 ? 1.0 : turn) / (turn - 1.0);
    const Vec3 center(1 - arm.real(), -arm.imag(), 0);
    Ran lane("clock-circle", index, 0);
    for (int step = 0; step < 1000 && lane.step(); ++step) {
      ASSERT_NEAR(glm::distance(lane.position(0), center), std::abs(arm), 1e-9);
    }
    EXPECT_EQ(lane.state().counts.steps, 1000);
  }
}

TEST(VectorField, WithoutFrictionRungeKuttaKeepsToItsCurveAndEulerLeavesIt) {
  const auto swing = [](std::size_t index) {
    Ran lane("vector-field", index, 15, 1, {{"friction", 0}});
    const Vec3 at = lane.position(0);
    return at.y * at.y / 2 + 1 - std::cos(at.x);
  };
  EXPECT_NEAR(swing(0), 1 - std::cos(2.6), 1e-4);
  EXPECT_GT(swing(1), 2);  // Over the top.
}

TEST(VectorField, FrictionEndsEachCurveInAWhirl) {
  Ran lane("vector-field", 0, 100);
  EXPECT_NEAR(lane.position(0).x, 0, 1e-4);
  EXPECT_NEAR(lane.position(1).x, 2 * std::acos(-1.0), 1e-4);
}

TEST(ToNeptune, EachStepMultipliesTheHeight) {
  const std::array factors{1 - 2 * 1.1, 1 - 2 * 0.85, 1 - 2 * 0.25, 1 / (1 + 2 * 1.1)};
  for (std::size_t index = 0; index < factors.size(); ++index) {
    Ran lane("to-neptune", index, 0);
    for (int step = 0; step < 10; ++step) lane.step();
    EXPECT_NEAR(lane.position(0).y, std::pow(factors.at(index), 10), 1e-10);
  }
}

TEST(ToNeptune, EulerFliesOffJustPastTwoOverK) {
  EXPECT_LT(std::abs(Ran("to-neptune", 0, 1100, 1, {{"k", 1.8}}).position(0).y), 1e-8);
  EXPECT_GT(std::abs(Ran("to-neptune", 0, 1100, 1, {{"k", 1.84}}).position(0).y), 1e8);
}

TEST(Midpoint, StaysFarNearerTheCircleThanEuler) {
  EXPECT_NEAR(glm::length(Ran("midpoint", 0, 6.4).position(0)), std::pow(1 + std::pow(0.4, 4) / 4, 8), 1e-12);
  EXPECT_NEAR(glm::length(Ran("midpoint", 1, 6.4).position(0)), std::pow(1 + 0.4 * 0.4, 8), 1e-12);
}

TEST(Midpoint, HalfTheStepQuartersItsError) {
  const auto error = [](double factor) {
    return glm::distance(Ran("midpoint", 0, 6.4, factor).position(0), Vec3(std::sin(6.4), std::cos(6.4), 0));
  };
  EXPECT_NEAR(error(1) / error(0.5), 4, 0.15);
}

TEST(ConstantMotion, EveryLaneIsExactUntilThereIsDrag) {
  for (const std::size_t index : {0, 1, 2})
    EXPECT_NEAR(Ran("constant-motion", index, 6).position(0).x, 12, 1e-13);
  EXPECT_NEAR(Ran("constant-motion", 0, 2, 1, {{"drag", 0.5}}).position(0).x, 2 + 1, 1e-13);
  EXPECT_NEAR(Ran("constant-motion", 2, 2, 1, {{"drag", 0.5}}).position(0).x, 4 * (1 - std::exp(-1)), 2e-3);
}

TEST(Projectile, TaylorIsExactAndTheEulersMissByHalfGHT) {
  EXPECT_NEAR(Ran("projectile", 0, 2).position(0).y, 9.8 * 0.2 * 2 / 2, 1e-12);
  EXPECT_NEAR(Ran("projectile", 1, 2).position(0).y, -9.8 * 0.2 * 2 / 2, 1e-12);
  for (const double factor : {1.0, 3.7, 10.0})
    EXPECT_NEAR(Ran("projectile", 2, 2, factor).position(0).y, 0, 1e-12);
}

TEST(Spring3d, VerletKeepsTheAngularMomentumAndEulerPumpsItUp) {
  const auto turning = [](step::Lane& lane) { return glm::cross(lane.position(0), lane.velocity(0)).y; };
  Ran verlet("spring-3d", 0, 20);
  Ran euler("spring-3d", 1, 20);
  EXPECT_NEAR(turning(verlet), -1.1 * 1.9, 1e-12);
  EXPECT_LT(std::abs(verlet.energy().error()), 1e-3);
  EXPECT_GT(turning(euler) / (-1.1 * 1.9), 2);
  EXPECT_GT(euler.energy().error(), 5);
}

TEST(StiffSpring, OneCorrectionHoldsWhatEulerMultiplies148Times) {
  Ran corrected("stiff-spring", 0, 10);
  EXPECT_NEAR(corrected.position(0).x, -4.53809326557, 1e-9);
  EXPECT_NEAR(corrected.velocity(0).x, -281.568158418, 1e-8);
  const step::Energy energy = Ran("stiff-spring", 1, 10).energy();
  EXPECT_NEAR(std::sqrt(energy.total / energy.initial), std::pow(1.001, 5000), 1e-6);
  EXPECT_EQ(std::lround(std::pow(1.001, 5000)), 148);
}

TEST(Cliff, TheCorrectorAveragesRoadAndAir) {
  EXPECT_EQ(Ran("cliff", 0, 1).velocity(0).y, 0);
  EXPECT_NEAR(Ran("cliff", 0, 1.5).velocity(0).y / 0.5, -4.9, 1e-13);
  Ran taylor("cliff", 1, 1.5);
  EXPECT_EQ(taylor.position(0), Vec3(1, 0, 0));
  EXPECT_EQ(taylor.velocity(0).y, 0);
}

TEST(LinearizedFails, ItBlowsUpWhereBackwardEulerComesToRest) {
  // Solving the linearised step by hand: v1 = (v - h k sin x) / (1 + h^2 k cos x).
  const double first = (4 - 0.3 * 8 * std::sin(-2.5)) / (1 + 0.09 * 8 * std::cos(-2.5));
  EXPECT_NEAR(Ran("linearized-fails", 0, 0.3).velocity(0).x, first, 1e-5);
  const step::Energy flung = Ran("linearized-fails", 0, 3).energy();
  EXPECT_GT(flung.total, 1000 * flung.initial);
  Ran backward("linearized-fails", 1, 60);
  EXPECT_EQ(backward.state().status, step::Status::ok);
  EXPECT_LT(backward.energy().total, 1e-9);
}

TEST(TwoWalls, OnlyTheBallWithACautionTurnsAtTheWall) {
  Ran lane("two-walls", 0, 0);
  std::array<double, 2> deepest{};
  while (lane.step(100)) {
    for (const std::uint32_t ball : {0, 1}) {
      deepest.at(ball) = std::max(deepest.at(ball), std::abs(lane.position(ball).x - 500) - 500);
    }
  }
  EXPECT_LT(deepest[0], 2);
  EXPECT_GE(deepest[1], 470 + 5 * 130 - 1000);
  EXPECT_EQ(lane.take_events().size(), (40 + 100 * 130) / 1000);
}

TEST(TwoBalls, TheCautionGivesTheTrueBounce) {
  // They touch with the line of centres along (0.8, -0.6), and swap their speeds along it.
  const Vec3 normal(0.8, -0.6, 0);
  const Vec3 after = Vec3(2, 0, 0) - 2 * 1.6 * normal;
  EXPECT_LT(glm::distance(Ran("two-balls", 0, 2.8).velocity(0), after), 0.02);
  EXPECT_GT(Ran("two-balls", 1, 2.8).velocity(0).x, 1);
}

TEST(Fuel, TheCautionStopsTheEngineWhenTheTankIsDry) {
  for (const double factor : {1.0, 0.7, 1.9}) {
    Ran careful("fuel", 0, 5, factor);
    EXPECT_NEAR(careful.state().variables[0], 0, 0.01);
    EXPECT_NEAR(careful.velocity(0).x, 2.5, 0.01 / 4);
  }
  Ran careless("fuel", 1, 5);
  EXPECT_NEAR(careless.state().variables[0], 10 - 4 * 3, 1e-12);
  EXPECT_NEAR(careless.velocity(0).x, 3, 1e-12);
}

TEST(Cloth, SymplecticEulerLetsItSwingAndForwardEulerTearsIt) {
  const double fall = 225 * 0.01 * 9.81 * 1.4;  // The energy of the whole cloth falling its own length.
  EXPECT_LT(std::abs(Ran("cloth", 0, 6).energy().error()), 0.02 * fall);
  EXPECT_LT(Ran("cloth", 1, 0.3).energy().error(), 0.02 * fall);
  EXPECT_GT(Ran("cloth", 1, 6).energy().error(), 10 * fall);
}

}  // namespace
}  // namespace phasebox
