// What the scenes of rows, the tumbling box and the lesson on heat say that their runs show.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/stability.hpp"
#include "plots/plot.hpp"
#include "sim/open.hpp"
#include "sim/sandbox.hpp"

namespace phasebox {
namespace {

sim::Sandbox paused(const std::string& name, bool record = false) {
  const scene::Document document = sim::open_builtin(name);
  sim::Sandbox sandbox(sim::Setup(document), {.record = record});
  sandbox.finish(*document.scene().view.pause_at);
  return sandbox;
}

double red_mark(const std::string& name, const scene::ParameterValues& values = {}) {
  const scene::Scene scene = sim::open_builtin(name).scene_with(values);
  return analysis::study_stability(scene, scene.lanes).lanes[0].max_dt.value();
}

/// How often a profile turns between rising and falling.
int turns_of(const std::vector<double>& u) {
  int turns = 0;
  for (std::size_t i = 2; i < u.size(); ++i) turns += (u[i] - u[i - 1]) * (u[i - 1] - u[i - 2]) < 0 ? 1 : 0;
  return turns;
}

TEST(RowScenes, TheRedMarksAreTheCflLimits) {
  EXPECT_NEAR(red_mark("heat-rod") / (1.0 / 40 / 40 / 0.2), 1, 0.002);
  EXPECT_NEAR(red_mark("heat-rod", {{"n", 79}}) / red_mark("heat-rod"), 0.25, 0.001);
  EXPECT_NEAR(red_mark("upwind-advection"), 0.01, 1e-6);
  EXPECT_NEAR(red_mark("upwind-advection", {{"n", 400}, {"c", 2}}) * 800, 1, 0.005);
  EXPECT_NEAR(red_mark("wave-on-a-string"), 0.01, 2e-6);
}

TEST(RowScenes, OnlyEulersRodGrowsASawtooth) {
  sim::Sandbox sandbox = paused("heat-rod");
  EXPECT_GT(turns_of(sandbox.lane(0).state().variables), 30);
  EXPECT_EQ(turns_of(sandbox.lane(1).state().variables), 1);
}

TEST(RowScenes, TheShorterUpwindStepSmearsThePulse) {
  sim::Sandbox sandbox = paused("upwind-advection", true);
  EXPECT_NEAR(sandbox.lane(0).state().variables[50], 1, 1e-9);
  // It adds c dx (1 - 0.5) t = 0.01 to a variance of 0.0025.
  EXPECT_NEAR(sandbox.lane(1).state().variables[50], std::sqrt(0.0025 / 0.0125), 0.002);

  // The brightest colour of the space-time plot follows x = 0.5 + t round the ring.
  const output::Chart chart = plots::run_chart("space-time", sandbox.frame()).value();
  ASSERT_GT(chart.regions.back().boxes.size(), 50U);
  for (const output::Box& box : chart.regions.back().boxes)
    EXPECT_NEAR(std::remainder((box.x.min + box.x.max) / 2 - 0.5 - (box.y.min + box.y.max) / 2, 1.0), 0,
                0.02);
}

TEST(RowScenes, TheStringsBumpComesBackUnlessItIsFlattened) {
  sim::Sandbox sandbox = paused("wave-on-a-string");
  EXPECT_NEAR(sandbox.lane(0).state().variables[29], 1, 0.02);
  EXPECT_LT(sandbox.lane(1).state().variables[29], 0.45);
  // The bump stores the integral of u'²/2, which is the root of 25 pi.
  EXPECT_NEAR(sandbox.lane(0).energy().total / std::sqrt(25 * std::numbers::pi), 1, 0.02);
}

TEST(RowScenes, TheChainsEnergyComesBackAfter157Periods) {
  // The report of 1955: nearly all of it returns to the first mode, whose period is 64.
  sim::Sandbox sandbox(sim::Setup(sim::open_builtin("fermi-pasta-ulam-tsingou")), {.record = false});
  const auto first_mode_at = [&](double t) {
    sandbox.finish(t);
    const std::vector<double>& state = sandbox.lane(0).state().variables;
    double q = 0;
    double p = 0;
    for (std::size_t i = 0; i < 31; ++i) {
      const double shape = std::sin(std::numbers::pi * static_cast<double>(i + 1) / 32);
      q += state[i] * shape;
      p += state[31 + i] * shape;
    }
    const double omega = 2 * std::sin(std::numbers::pi / 64);
    return (p * p + omega * omega * q * q) / std::pow(16 * 0.4 * omega, 2);
  };
  EXPECT_LT(first_mode_at(5000), 0.2);
  EXPECT_GT(first_mode_at(157 * 64), 0.95);
}

TEST(RowScenes, TheBoxTurnsOverAndKeepsItsAngularMomentumUpright) {
  sim::Sandbox sandbox(sim::Setup(sim::open_builtin("tumbling-box")), {.record = false});
  int turns = 0;
  for (int k = 1; k <= 200; ++k) {
    sandbox.finish(0.1 * k);
    const std::vector<double>& s = sandbox.lane(0).state().variables;
    turns += (s[1] < 0) != (turns % 2 == 1) ? 1 : 0;
    const auto [a, b, c, d] = std::array{s[3], s[4], s[5], s[6]};
    const double upright = 2 * (b * c + a * d) * 1.09 * s[0] + (a * a - b * b + c * c - d * d) * 2.34 * s[1] +
                           2 * (c * d - a * b) * 3.25 * s[2];
    EXPECT_NEAR(upright, 2.34 * 4, 1e-5);
  }
  EXPECT_GE(turns, 3);
}

TEST(RowScenes, OnlyTheLessonsThirdAndLastSlidesHaveCorners) {
  const scene::Document document = sim::open_builtin("lesson-heat");
  for (std::size_t k = 0; k < document.scene().slides.size(); ++k) {
    const scene::Slide& slide = document.scene().slides[k];
    sim::Setup setup(document);
    setup.lanes = slide.lanes;
    setup.parameters = slide.parameters;
    sim::Sandbox sandbox(setup, {.record = false});
    sandbox.finish(*slide.view.pause_at);
    EXPECT_EQ(turns_of(sandbox.lane(0).state().variables) > 1, k == 2 || k == 5) << k;
  }
}

}  // namespace
}  // namespace phasebox
