#include "analysis/convergence.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "analysis/reference.hpp"
#include "analysis/scenes.hpp"
#include "elements/registry.hpp"
#include "step/lane.hpp"

namespace phasebox::analysis {
namespace {

Convergence study(const std::string& text, const scene::Lane& lane, double until) {
  return study_convergence(scene_of(text), {&lane, 1}, {until});
}

TEST(Convergence, EveryFixedStepMethodShowsItsOrderAndOneMoreInOneStep) {
  std::vector<scene::Lane> lanes;
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (!method.adaptive()) lanes.push_back({.method = method.id, .dt = method.order < 4 ? 0.02 : 0.1});
  }
  for (const LaneConvergence& lane : study_convergence(scene_of(pendulum), lanes, {2}).lanes) {
    const int order = integrators::find_builtin(lane.settings.method)->order;
    EXPECT_NEAR(lane.at_end.order.value_or(0), order, 0.1) << lane.settings.method;
    EXPECT_NEAR(lane.one_step.order.value_or(0), order + 1, 0.15) << lane.settings.method;
  }
}

TEST(Convergence, EulersErrorsAreThoseOfTheClosedForm) {
  const ErrorCurve curve = study(oscillator, {.method = "euler", .dt = 0.1}, 1).lanes[0].at_end;
  ASSERT_EQ(curve.points.size(), 5U);
  int steps = 10;
  for (const ErrorPoint& point : curve.points) {
    const std::complex<double> miss = std::pow(std::complex(1.0, 1.0 / steps), steps) - std::polar(1.0, 1.0);
    EXPECT_DOUBLE_EQ(point.dt, 1.0 / steps);
    EXPECT_NEAR(*point.error, std::max(std::abs(miss.real()), std::abs(miss.imag())), 1e-11);
    EXPECT_EQ(point.evaluations, static_cast<std::uint64_t>(steps));
    steps *= 2;
  }
}

TEST(Convergence, AnAdaptiveMethodIsGivenTighterTolerances) {
  for (const char* id : {"bs3", "dopri5", "radau5"}) {
    const ErrorCurve curve = study(pendulum, {.method = id, .tolerance = 1e-5}, 10).lanes[0].at_end;
    EXPECT_DOUBLE_EQ(curve.points.back().tolerance, 1e-9);
    EXPECT_NEAR(curve.order.value_or(0), integrators::find_builtin(id)->order, 0.7) << id;
  }
}

TEST(Convergence, AnExactMethodHasNoOrderAndRoundingIsNotFitted) {
  const std::string thrown = "world.gravity = [0, -9.81]\n[[particle]]\nvelocity = [3, 7]\n";
  for (const std::string& text :
       {thrown,
        thrown + "exact_position = ['3*t', '7*t - 9.81*t^2/2']\nexact_velocity = ['3', '7 - 9.81*t']"}) {
    EXPECT_EQ(study(text, {.method = "taylor"}, 10).lanes[0].at_end.order, std::nullopt);
    EXPECT_NEAR(*study(text, {.method = "euler"}, 10).lanes[0].at_end.order, 1, 1e-6);
  }
  const ErrorCurve fine = study(oscillator, {.method = "rk4", .dt = 0.01}, 1).lanes[0].at_end;
  EXPECT_FALSE(fine.points.back().used());
  EXPECT_NEAR(*fine.order, 4, 0.1);
}

TEST(Convergence, ARunThatBlowsUpHasNoError) {
  const ErrorCurve curve = study("flow.velocity = ['-x^3', '0']\n[[particle]]\nposition = [4, 0]",
                                 {.method = "euler", .dt = 0.2}, 4)
                               .lanes[0]
                               .at_end;
  EXPECT_EQ(curve.points.front().error, std::nullopt);
  EXPECT_TRUE(curve.points.back().error);
  EXPECT_THROW(study("flow.velocity = ['x^2', '0']\n[[particle]]\nposition = [1, 0]", {}, 2),
               std::runtime_error);
}

TEST(Convergence, FitsOnlyTheStepsThatAreStable) {
  // With λ = -50, Euler is stable below 0.04 and RK4 below 0.056.
  const std::string stiff = "flow.velocity = ['-50*(x - cos(t))', '0']\n[[particle]]";
  for (const auto& [id, order] : {std::pair("euler", 1), {"rk4", 4}}) {
    const LaneConvergence lane = study(stiff, {.method = id, .dt = 0.1}, 2).lanes[0];
    EXPECT_NEAR(lane.at_end.order.value_or(0), order, 0.1 * order) << id;
    EXPECT_EQ(lane.at_end.points.front().use, Use::too_large) << id;
    EXPECT_TRUE(lane.at_end.points.back().used()) << id;
    EXPECT_THAT(lane.warnings, testing::IsEmpty()) << id;
  }
  const LaneConvergence unstable = study(stiff, {.method = "euler", .dt = 1}, 8).lanes[0];
  EXPECT_EQ(unstable.at_end.order, std::nullopt);
  EXPECT_THAT(unstable.warnings, testing::ElementsAre(testing::HasSubstr("no order")));
}

TEST(Convergence, ScatteredErrorsShowNoOrderAndAFloorIsLeftOut) {
  const auto fitted = [](std::initializer_list<double> errors) {
    ErrorCurve curve;
    double dt = 1;
    for (const double error : errors)
      curve.points.push_back({.dt = dt /= 2, .error = error, .use = Use::used});
    fit_order(curve, 2, false);
    return curve;
  };
  EXPECT_EQ(fitted({0.1, 0.003, 0.02, 0.001, 0.0009}).order, std::nullopt);
  const ErrorCurve floored = fitted({0.64, 0.16, 0.04, 0.03, 0.03});
  EXPECT_NEAR(floored.order.value_or(0), 2, 1e-12);
  EXPECT_EQ(floored.points.back().use, Use::off_slope);
}

TEST(Convergence, SaysWhenTheExactSolutionIsWrong) {
  const std::string falling = "world.gravity = [0, -10]\n[[particle]]\nexact_velocity = ['0', '-10*t']\n";
  EXPECT_EQ(study(falling + "exact_position = ['0', '-5*t^2']", {}, 1).warning, "");
  EXPECT_THAT(study(falling + "exact_position = ['0', '-10*t^2']", {}, 1).warning,
              testing::HasSubstr("does not solve"));
}

TEST(Convergence, WarnsOfChaosAndCanBeCancelled) {
  const std::string lorenz =
      "flow.velocity = ['10*(y - x)', 'x*(28 - z) - y', 'x*y - 8/3*z']\n[[particle]]\nposition = [1, 5, 20]";
  EXPECT_EQ(study(lorenz, {}, 1).warning, "");
  EXPECT_THAT(study(lorenz, {}, 35).warning, testing::HasSubstr("chaos"));

  const scene::Scene scene = scene_of(lorenz);
  EXPECT_THROW(study_convergence(scene, scene.lanes, {1}, Progress([](double share) { return share < 0.7; })),
               Cancelled);
}

TEST(Reference, GetsThroughAVeryStiffScene) {
  const auto model = elements::make_model(
      scene_of("flow.velocity = ['-1e9*(x - cos(t)) - sin(t)', '0']\n[[particle]]\nposition = [1, 0]"));
  EXPECT_NEAR(reference_at(model, {}, 2).u[0], std::cos(2.0), 1e-11);
}

TEST(Reference, DoesNotLeapOverAPulse) {
  // The pulse gives a speed of 0.1 √π, which lasts for 5 seconds.
  const auto model =
      elements::make_model(scene_of("[[particle]]\n[[force]]\nvalue = ['exp(-((t - 5)/0.1)^2)', 0]"));
  EXPECT_NEAR(reference_at(model, {}, 10).u[0], 0.5 * std::sqrt(std::numbers::pi), 1e-11);
}

TEST(Reference, OwnsUpToWhatRulesAndThresholdsCost) {
  const std::string burning =
      "variable = [{name = 'fuel', value = 1}]\nrule = [{do = ['fuel = fuel - dt']}]\n[[particle]]\n"
      "[[force]]\nvalue = ['fuel', 0]";
  const Truth burnt = reference_at(elements::make_model(scene_of(burning)), {}, 1);
  EXPECT_NEAR(burnt.u[0], 1.0 / 3, burnt.accuracy);
  EXPECT_LT(burnt.accuracy, 1e-4);
  EXPECT_NEAR(study(burning, {}, 1).lanes[0].at_end.order.value_or(0), 1, 0.05);

  const std::string bouncing =
      "world.gravity = [0, -10]\nparticle = [{name = 'b', position = [0, 1]}]\n"
      "[[caution]]\nexpr = 'b.y'\ndo = ['b.vy = -b.vy']\n";
  EXPECT_GT(study(bouncing + "threshold = 1e-4", {}, 1).reference_accuracy, 1e-6);
  EXPECT_LT(study(bouncing, {}, 1).reference_accuracy, 1e-11);
}

TEST(Convergence, TheUnitOfTimeDoesNotDecideWhichMethodIsBetter) {
  // In twenty steps of hω = 0.1, symplectic Euler's position is out by about (hω/2) sin 2.
  for (const double rate : {1e-6, 1.0 / 60, 1.0, 60.0, 3600.0, 1e9}) {
    const scene::Scene scene =
        scene_of(fmt::format("simulation = {{ dt = {}, methods = ['symplectic-euler', 'verlet'] }}\n"
                             "variable = [{{ name = 'q', value = 1, acceleration = '-{}*q' }}]",
                             0.1 / rate, rate * rate));
    const Convergence found = study_convergence(scene, scene.lanes, {2 / rate, 3});
    EXPECT_NEAR(found.lanes[0].at_end.points[0].error.value(), 0.05 * std::sin(2), 0.002) << rate;
    EXPECT_LT(found.lanes[1].at_end.points[0].error.value(), 0.006) << rate;
  }
}

}  // namespace
}  // namespace phasebox::analysis
