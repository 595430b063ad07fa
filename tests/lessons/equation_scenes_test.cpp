// What the scenes of typed equations, and the lesson on symplectic methods, say that their runs show.

#include <gtest/gtest.h>

#include <cmath>

#include "sim/open.hpp"
#include "sim/sandbox.hpp"

namespace phasebox {
namespace {

sim::Sandbox run_to_pause(const std::string& name, const sim::Overrides& overrides = {}) {
  const scene::Document document = sim::open_builtin(name);
  sim::Sandbox sandbox(sim::make_setup(document, overrides), {.record = false});
  sandbox.finish(*document.scene().view.pause_at);
  return sandbox;
}

/// The slide is counted from 1.
sim::Sandbox symplectic_slide(std::size_t number) {
  sim::Setup setup(sim::open_builtin("lesson-symplectic"));
  const scene::Slide slide = setup.document.scene().slides.at(number - 1);
  setup.lanes = slide.lanes;
  setup.parameters = slide.parameters;
  sim::Sandbox sandbox(setup, {.record = false});
  sandbox.finish(*slide.view.pause_at);
  return sandbox;
}

/// As a share of the 0.64 that it starts with.
double patch_area(const step::Lane& lane) {
  const std::vector<double>& s = lane.state().variables;
  return ((s[2] - s[0]) * (s[7] - s[5]) - (s[3] - s[1]) * (s[6] - s[4])) / 2 / 0.64;
}

double shadow_energy(const step::Lane& lane, std::size_t x, std::size_t v) {
  const std::vector<double>& s = lane.state().variables;
  return (s[x] * s[x] + s[v] * s[v] - lane.settings().dt * s[x] * s[v]) / 2;
}

TEST(EquationScenes, OnlyEulersLoopOfHaresAndLynxesOpens) {
  sim::Sandbox sandbox = run_to_pause("predator-prey");
  EXPECT_GT(sandbox.lane(0).energy().error(), 0.5);
  sandbox.finish(2000);
  EXPECT_LT(std::abs(sandbox.lane(1).energy().error()), 0.05);
}

TEST(EquationScenes, EulersEpidemicPeaksMoreThanAWeekLate) {
  sim::Sandbox sandbox(sim::Setup(sim::open_builtin("epidemic")), {.record = false});
  const auto peak = [](step::Lane& lane) {
    std::pair highest(0.0, 0.0);
    while (lane.step(140)) highest = std::max(highest, std::pair(lane.state().variables[2], lane.state().t));
    return highest.second;
  };
  EXPECT_GT(peak(sandbox.lane(1)) - peak(sandbox.lane(0)), 7);
}

TEST(EquationScenes, LorenzTwinsAgreeAndThenPart) {
  sim::Sandbox sandbox(sim::Setup(sim::open_builtin("lorenz-twins")), {.record = false});
  double parted_at = 0;
  for (int tenth = 1; tenth <= 250 && parted_at == 0; ++tenth) {
    sandbox.finish(tenth / 10.0);
    if (sim::ErrorNorm()(sandbox.lane(0).state().u, sandbox.lane(1).state().u) > 5) parted_at = tenth / 10.0;
  }
  EXPECT_GT(parted_at, 6);
  EXPECT_LT(parted_at, 8);
}

TEST(EquationScenes, StiffnessHoldsBackOnlyTheExplicitMethod) {
  sim::Sandbox sandbox = run_to_pause("van-der-pol", {.parameters = {{"μ", 30}}});
  EXPECT_GT(sandbox.lane(0).state().counts.steps, 4 * sandbox.lane(1).state().counts.steps);
  // Hairer and Wanner's value at t = 1e5.
  EXPECT_NEAR(run_to_pause("robertson").lane(0).state().variables[0], 0.01786592114, 1e-6);
}

TEST(EquationScenes, TheSectionsThreeStartsHaveOneEnergy) {
  sim::Sandbox sandbox(sim::Setup(sim::open_builtin("henon-heiles")), {.record = false});
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(sandbox.lane(i).energy().initial, 0.125, 1e-15);
}

TEST(EquationScenes, AreasAndTheNearbyEnergy) {
  sim::Sandbox patch = run_to_pause("phase-area");
  EXPECT_NEAR(patch_area(patch.lane(0)), std::pow(1.0225, 47), 1e-10);
  EXPECT_NEAR(patch_area(patch.lane(1)), std::pow(1.0225, -47), 1e-10);
  EXPECT_NEAR(patch_area(patch.lane(2)), 1, 1e-13);
  EXPECT_NEAR(shadow_energy(run_to_pause("shadow-energy").lane(0), 0, 1), 0.5, 1e-14);
}

TEST(EquationScenes, OnlyVerletsSquareFormsAgain) {
  sim::Sandbox sandbox = run_to_pause("running-backwards");
  const auto miss = [](const step::Lane& lane) {
    return sim::ErrorNorm()(lane.state().u, lane.model().start());
  };
  EXPECT_LT(miss(sandbox.lane(0)), 1e-3);
  EXPECT_GT(miss(sandbox.lane(1)), 0.5);
}

TEST(EquationScenes, InSinglePrecisionShorterStepsStopHelping) {
  const auto error = [](double dt, std::size_t lane) {
    const ode::Vector u = run_to_pause("round-off", {.dt = dt}).lane(lane).state().u;
    return std::hypot(u[0] - std::cos(10), u[1] + std::sin(10));
  };
  EXPECT_LT(error(0.05, 1), error(0.2, 1) / 50);
  EXPECT_GT(error(0.0005, 1), error(0.025, 1));
  EXPECT_LT(error(0.002, 0), 1e-11);
}

TEST(LessonOnSymplecticMethods, EveryNumberOnItsSlides) {
  EXPECT_NEAR(patch_area(symplectic_slide(1).lane(0)), 1, 1e-7);
  EXPECT_NEAR(patch_area(symplectic_slide(2).lane(0)), 3.5, 0.01);
  EXPECT_NEAR(patch_area(symplectic_slide(3).lane(0)), 1, 1e-13);
  EXPECT_NEAR(shadow_energy(symplectic_slide(5).lane(0), 0, 4), (2.56 + 0.16 + 0.4 * 0.64) / 2, 1e-13);
  sim::Sandbox long_run = symplectic_slide(6);
  EXPECT_NEAR(patch_area(long_run.lane(0)), std::pow(1 - 1.0 / 72 + 1.0 / 576, 315), 1e-12);
  EXPECT_NEAR(patch_area(long_run.lane(0)), 0.02, 0.002);
  EXPECT_NEAR(patch_area(long_run.lane(1)), 1, 1e-12);
  EXPECT_NEAR(patch_area(symplectic_slide(7).lane(0)), 1, 1e-10);
  sim::Sandbox with_friction = symplectic_slide(8);
  EXPECT_NEAR(patch_area(with_friction.lane(0)), std::pow(0.96, 65), 1e-12);
  EXPECT_NEAR(patch_area(with_friction.lane(1)), 1, 1e-12);
}

}  // namespace
}  // namespace phasebox
