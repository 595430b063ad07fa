#include "analysis/sweep_plot.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "sim/open.hpp"

namespace phasebox::analysis {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

sim::Setup setup_of(const std::string& text) { return sim::Setup(sim::checked_document(text, "test.toml")); }

SweepResults swept(const sim::Setup& setup) {
  PlotSweep sweep(setup, 0);
  sweep.run();
  return sweep.results();
}

/// u' = -k u, with a plot of u whose last keys are these.
std::string decay(const std::string& keys, const std::string& dt = "0.1") {
  return "parameters = { k = { value = 1, min = 1, max = 5 }, u0 = 1 }\nsimulation = { methods = ['euler'], "
         "dt = " +
         dt +
         " }\nvariable = [{ name = 'u', value = 'u0', rate = '-k*u' }]\n[[plot]]\nname = 'p'\nexpr = 'u'\n" +
         keys;
}

TEST(PlotSweep, RunsOverTheSlidersRangeOrTheStep) {
  const SweepResults by_k = swept(setup_of(decay("over = { name = 'k', until = 1 }")));
  ASSERT_EQ(by_k.values.size(), 100U);
  for (std::size_t v = 0; v < 100; ++v)
    EXPECT_NEAR(by_k.lanes[0].runs[v].points.at(0).at(0),
                std::pow(1 - 0.1 * (1 + 4 * static_cast<double>(v) / 99), 10), 1e-13);
  const SweepResults by_dt = swept(
      setup_of(decay("over = { name = 'dt', from = 0.001, to = 0.1, count = 3, log = true, until = 1 }")));
  EXPECT_NEAR(by_dt.lanes[0].runs[1].points.at(0).at(0), std::pow(0.99, 100), 1e-13);
}

TEST(PlotSweep, RunsOverTheToleranceByPowersOfTen) {
  const SweepResults results = swept(setup_of(R"toml(simulation.methods = ["bs3"]
variable = [{ name = "u", value = 1, rate = "-u" }]
plot = [{ name = "p", expr = "abs(u - exp(-t))", over = { name = "tolerance", from = 1e-10, to = 1e-4, count = 3, until = 1 } }])toml"));
  ASSERT_THAT(results.values, testing::ElementsAre(1e-10, 1e-7, 1e-4));
  for (std::size_t v = 0; v < 3; ++v)
    EXPECT_NEAR(std::log10(results.lanes[0].runs[v].points.at(0).at(0) / results.values[v]), 0, 1) << v;
}

// A step to t = 1 is halved until it ends within the threshold of 1/3: at 1/2, or by way of 1/4 at 11/32.
TEST(PlotSweep, RunsOverACautionsThreshold) {
  const SweepResults results = swept(setup_of(R"toml(simulation = { methods = ["euler"], dt = 1 }
variable = [{ name = "u", rate = "1" }]
caution = [{ name = "a third", expr = "u - 1/3", threshold = 0.1 }]
plot = [{ name = "p", expr = "t", at = "a third", over = { name = "a third", from = 0.05, to = 0.2, count = 2, until = 1 } }])toml"));
  EXPECT_EQ(results.lanes[0].runs[0].points.at(0).at(0), 11.0 / 32);
  EXPECT_EQ(results.lanes[0].runs[1].points.at(0).at(0), 0.5);
}

// The ball is turned round inside the wall, by no more than the threshold.
TEST(PlotSweep, RunsOverTheContactThreshold) {
  const SweepResults results = swept(setup_of(R"toml(simulation = { methods = ["euler"], dt = 1 }
particle = [{ position = [0, "1/3"], velocity = [0, -1], radius = 0 }]
wall = [{ point = [0, 0], normal = [0, 1] }]
plot = [{ name = "p", expr = "abs(p1.y - 2/3)", over = { name = "threshold", from = 1e-8, to = 1e-2, count = 3, until = 1 } }])toml"));
  for (std::size_t v = 0; v < 3; ++v)
    EXPECT_LE(results.lanes[0].runs[v].points.at(0).at(0), 2 * results.values[v]);
  EXPECT_GT(results.lanes[0].runs[2].points[0][0], 2 * results.values[1]);
}

TEST(PlotSweep, TheStepAndTheEndMayFollowTheParameter) {
  const SweepResults results =
      swept(setup_of(decay("over = { name = 'k', count = 7, until = '2/k' }", "'0.5/k'")));
  for (const SweptRun& run : results.lanes[0].runs) EXPECT_NEAR(run.points.at(0).at(0), 1.0 / 16, 1e-13);
  EXPECT_TRUE(results.lanes[0].landmarks.at(0).empty());
}

TEST(PlotSweep, ARowsLengthTakesEachWholeValueOnce) {
  const SweepResults results = swept(setup_of(R"toml(
parameters.N = { value = 3, min = 2, max = 5 }
variable = [{ name = "u", count = "N", rate = "i" }]
plot = [{ name = "p", expr = "sum(u[i], u)", over = { name = "N", until = 1 } }])toml"));
  ASSERT_THAT(results.values, testing::ElementsAre(2, 3, 4, 5));
  EXPECT_NEAR(results.lanes[0].runs[3].points.at(0).at(0), 10, 1e-12);
}

TEST(PlotSweep, OnlyAnotherSliderCallsForNewRuns) {
  sim::Setup setup = setup_of(decay("over = { name = 'k', until = 1 }"));
  const PlotSweep first(setup, 0);
  setup.parameters["k"] = 3;
  EXPECT_TRUE(first.same_runs({setup, 0}));
  setup.parameters["u0"] = 3;
  EXPECT_FALSE(first.same_runs({setup, 0}));
}

TEST(PlotSweep, ARunThatCannotBeMadeOrFinishedLeavesAGapAndSaysWhy) {
  const SweepResults results = swept(setup_of(R"(
parameters.m0 = 1
particle = [{ name = "p", mass = "m0", position = [1, 0] }]
force = [{ value = ["x^3", 0] }]
plot = [{ name = "p", expr = "p.x", over = { name = "m0", from = 0, to = 1000, count = 3, until = 50 } }])"));
  EXPECT_THAT(results.lanes[0].runs[0].trouble, HasSubstr("mass"));
  EXPECT_THAT(results.lanes[0].runs[1].trouble, HasSubstr("Diverged"));
  EXPECT_TRUE(results.lanes[0].runs[1].points.empty());
  EXPECT_EQ(results.lanes[0].runs[2].points.size(), 1U);
}

TEST(PlotSweep, GivesEachCrossingAfterTheTimeAsked) {
  const SweepResults results = swept(setup_of(R"(
parameters.w = 1
variable = [{ name = "x", value = 1, acceleration = "-w^2*x" }]
caution = [{ name = "down", expr = "x", direction = "falling" }]
plot = [{ name = "p", expr = ["t", "x.v"], at = "down", over = { name = "w", from = 1, to = 2, count = 2, after = 2, until = 12 } }])"));
  EXPECT_EQ(results.lanes[0].runs[0].points.size(), 1U);
  const SweptRun& faster = results.lanes[0].runs[1];
  ASSERT_EQ(faster.points.size(), 3U);
  EXPECT_NEAR(faster.points[2][0], 13 * pi / 4, 1e-7);
  EXPECT_NEAR(faster.points[2][1], -2, 1e-7);
}

TEST(PlotSweep, ABadTableIsRefusedWithItsCause) {
  for (const auto& [keys, cause] :
       {std::pair("over = { name = 'kk', until = 1 }", "did you mean \"k\""),
        {"over = { name = 'k' }", "until"},
        {"over = 'k'", "table"},
        {"over = { name = 'k', until = 1, count = 10001 }", "10"},
        {"over = { name = 'k', until = 1, from = 2, to = 2 }", "must differ"},
        {"over = { name = 'k', until = 1, from = 0, log = true }", "greater than 0"},
        {"over = { name = 'dt', until = 1, from = -1 }", "greater than 0"},
        {"over = { name = 'k', until = 1, after = 0.5 }", "needs `at`"},
        {"x = 'u'\nover = { name = 'k', until = 1 }", "does not go with"}}) {
    EXPECT_THAT([text = decay(keys)] { setup_of(text); },
                testing::ThrowsMessage<scene::Error>(HasSubstr(cause)))
        << keys;
  }
}

std::vector<double> places_of(Landmark::Kind kind, const SweptLane& lane) {
  std::vector<double> places;
  for (const Landmark& landmark : lane.landmarks.at(0)) {
    if (landmark.kind == kind) places.push_back(landmark.x);
  }
  return places;
}

TEST(SweptScenes, ThePendulumsPeriodIsTheEllipticIntegral) {
  const SweepResults results = swept(sim::Setup(sim::open_builtin("pendulum-period")));
  for (std::size_t v = 0; v < results.values.size(); ++v) {
    double a = 1;
    double b = std::cos(results.values[v] * pi / 360);
    for (int i = 0; i < 10; ++i) b = std::sqrt(std::exchange(a, (a + b) / 2) * b);
    EXPECT_NEAR(results.lanes[0].runs[v].points.at(0).at(0), 2 * pi / std::sqrt(9.81) / a, 1e-5);
  }
}

TEST(SweptScenes, DragLowersTheBestAngleFrom45Degrees) {
  const SweepResults results = swept(sim::Setup(sim::open_builtin("best-launch")));
  const Landmark in_vacuum = results.lanes[1].landmarks.at(0).at(0);
  EXPECT_NEAR(in_vacuum.x, 45, 1e-4);
  EXPECT_NEAR(in_vacuum.y, 900 / 9.81, 1e-7);
  // By a separate program: RK4 at h = 0.002, and Newton's method for the landing and for the peak.
  EXPECT_THAT(places_of(Landmark::Kind::maximum, results.lanes[0]),
              testing::ElementsAre(testing::DoubleNear(40.0286, 1e-3)));
}

TEST(SweptScenes, TheLevelsOfABoxAreTheSquares) {
  const SweepResults results = swept(sim::Setup(sim::open_builtin("energy-levels")));
  EXPECT_THAT(places_of(Landmark::Kind::zero, results.lanes[0]),
              testing::Pointwise(testing::DoubleNear(1e-4), {1, 4, 9, 16, 25}));
}

TEST(SweptScenes, RosslersLoopsDouble) {
  std::string text = sim::open_builtin("period-doubling").text();
  const std::string count = "count = 351";
  const SweepResults results = swept(setup_of(text.replace(text.find(count), count.size(), "count = 36")));
  for (const auto& [v, loops] : {std::pair<std::size_t, std::size_t>(0, 1), {10, 2}, {15, 4}, {28, 3}}) {
    const auto& peaks = results.lanes[0].runs[v].points;
    std::size_t period = 1;
    while (period < peaks.size() && std::abs(peaks[peaks.size() - 1 - period][0] - peaks.back()[0]) > 1e-3)
      ++period;
    EXPECT_EQ(period, loops) << results.values[v];
  }
}

}  // namespace
}  // namespace phasebox::analysis
