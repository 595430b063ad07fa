// What a plot keeps in view, and on which scale.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "output/legible.hpp"
#include "plots/charts.hpp"
#include "plots/health.hpp"

namespace phasebox::plots {
namespace {

TEST(Ranges, AnEnergyThatStartsAtZeroKeepsItsSign) {
  for (const double until : {5.0, 60.0}) {
    const output::Chart chart = run_chart("energy", run_text(level_pendulum, until)).value();
    const double zero = output::Scale(chart, output::Along::y).share(0);
    EXPECT_EQ(chart.y.linear_within.has_value(), until > 5);
    EXPECT_GT(heights(chart, 0).back(), zero + 0.2);
    EXPECT_LT(heights(chart, 1).back(), zero - 0.1);
    EXPECT_TRUE(wholly_in_view(chart, 1));
  }
}

TEST(Ranges, ALaneThatBlowsUpDoesNotFlattenTheRest) {
  // Euler multiplies the energy by 1.01 at each of 3,000 steps.
  const sim::Frame frame =
      run_text(oscillator("simulation = { dt = 0.1, methods = ['euler', 'backward-euler', 'rk4'] }"), 300);
  for (const char* plot : {"energy", "position", "phase"}) {
    const output::Chart chart = run_chart(plot, frame).value();
    EXPECT_TRUE(wholly_in_view(chart, 1) && wholly_in_view(chart, 2)) << plot;
    EXPECT_GT(height_used(chart, 1), 0.1) << plot;
    EXPECT_FALSE(wholly_in_view(chart, 0)) << plot;
  }
}

TEST(Ranges, TheMostAccurateLaneDoesNotSetThem) {
  const sim::Frame frame =
      run_text(oscillator("simulation = { dt = 0.01, methods = ['rk4', 'euler', 'backward-euler'] }",
                          "[[plot]]\nname = 'miss'\nexpr = 'p.x - cos(t)'"),
               10);
  const output::Chart chart = run_chart("miss", frame).value();
  for (std::size_t lane = 0; lane < 3; ++lane) EXPECT_TRUE(wholly_in_view(chart, lane));
}

TEST(Ranges, TrueGrowthIsNoBlowUp) {
  const std::string lanes = "simulation = { dt = 0.1, methods = ['euler', 'rk4', 'backward-euler'] }\n";
  EXPECT_FALSE(
      health_of(run_text(lanes + "flow.velocity = ['x', 0]\nparticle = [{ position = [1, 0] }]", 100))
          .any_left());
  EXPECT_FALSE(health_of(run_text(lanes + "world.gravity = [0, -9.8]\nparticle = [{}]", 100)).any_left());
  // At resonance the true swing grows without end, while backward Euler's settles.
  const std::string pushed = oscillator("simulation = { dt = 0.1, methods = ['rk4', 'backward-euler'] }",
                                        "[[force]]\nvalue = ['cos(t)', 0]");
  EXPECT_FALSE(health_of(run_text(pushed, 900)).left_at[0]);
  const std::string kicked =
      "simulation = { methods = ['dopri5'], switches = true }\nparticle = [{}]\n"
      "force = [{ value = ['t > 5 && t < 6 ? 1 : 0', '0'] }]";
  EXPECT_FALSE(health_of(run_text(kicked, 9)).any_left());
}

TEST(Ranges, AFlowsUnstableLaneLeaves) {
  // Euler multiplies x by -1.5 at each step.
  const sim::Frame frame = run_text(R"(simulation = { dt = 0.1, methods = ['euler', 'backward-euler'] }
                                       flow.velocity = ['-25*x', 0]
                                       particle = [{ position = [1, 0] }])",
                                    5);
  const output::Chart chart = run_chart("position", frame).value();
  EXPECT_TRUE(wholly_in_view(chart, 1));
  EXPECT_GT(height_used(chart, 1), 0.2);
}

TEST(Ranges, ALaneThatTrulyGrowsUnderItsOwnParametersHasNotBlownUp) {
  EXPECT_FALSE(health_of(run_text(R"(parameters.r = -1
                                     lane = [{}, { parameters = { r = 1 } }]
                                     variable = [{ name = "n", value = 1, rate = "r*n" }])",
                                  10))
                   .any_left());
}

TEST(Ranges, WhoBlewUpDependsNeitherOnUnitsNorOnTheOrigin) {
  const auto left = [](double length, double mass, double time, double origin) {
    return health_of(
               run_text(
                   fmt::format(R"(simulation = {{ dt = {0}, methods = ['euler', 'backward-euler', 'verlet'] }}
      particle = [{{ name = 'p', position = [{1}, 0], mass = {2} }}]
      spring = [{{ from = [{3}, 0], to = 'p', rest_length = 0, stiffness = {4} }}])",
                               0.1 * time, origin + length, mass, origin, mass / time / time),
                   60 * time))
        .left_at;
  };
  const auto plain = left(1, 1, 1, 0);
  ASSERT_TRUE(plain[0]);
  EXPECT_FALSE(plain[1] || plain[2]);
  for (const double factor : {1e-12, 1e12}) {
    EXPECT_EQ(left(factor, 1, 1, 0), plain);
    EXPECT_EQ(left(1, factor, 1, 0), plain);
    EXPECT_EQ(left(1, 1, factor, 0), plain);
  }
  EXPECT_EQ(left(1, 1, 1, 1e9), plain);
}

TEST(Axes, TheViewSetsScalesRangesAndTheCoordinateOfAnyPlot) {
  const sim::Frame frame = run_text(std::string(level_pendulum) + R"(
    [view.axes]
    energy = { log = true, log_x = true }
    energy-error = { log = false, range = [0, 2], range_x = [1, 3] }
    position = { coordinate = "x" })",
                                    5);
  const output::Chart energy = run_chart("energy", frame).value();
  EXPECT_TRUE(energy.x.logarithmic && !energy.x.linear_within);
  EXPECT_TRUE(wholly_in_view(energy, 1)) << "negative energy stays on a logarithmic axis";
  const output::Chart drift = run_chart("energy-error", frame).value();
  EXPECT_DOUBLE_EQ(output::Scale(drift, output::Along::y).share(0.5), 0.25);
  EXPECT_DOUBLE_EQ(output::Scale(drift, output::Along::x).share(2), 0.5);
  EXPECT_EQ(run_chart("position", frame).value().y.label, "bob.x");
  EXPECT_EQ(run_chart("velocity", frame).value().y.label, "bob.vy");
}

output::Chart as_drawn(output::Chart chart) {
  make_legible(chart, output::Scale(chart, output::Along::x), output::Scale(chart, output::Along::y),
               {400, 150});
  return chart;
}

TEST(Legible, ADenseCurveBecomesTheBandThatItSweeps) {
  const std::string text = oscillator("simulation = { dt = 0.1, methods = ['rk4'] }");
  EXPECT_EQ(as_drawn(run_chart("position", run_text(text, 60)).value()).series.size(), 1);
  const output::Series band = as_drawn(run_chart("position", run_text(text, 800)).value()).series.at(0);
  ASSERT_EQ(band.kind, output::SeriesKind::area);
  EXPECT_LT(band.opacity, 0.3);
  for (const double top : band.y) EXPECT_NEAR(top, 1, 0.01);
  for (const double bottom : band.base) EXPECT_NEAR(bottom, -1, 0.01);
}

TEST(Legible, ATinyLayerThatChangesSignDrawsNoLineAcrossTheStack) {
  output::Chart chart{.series = {{.label = "large", .x = {0, 1, 2}, .y = {5, 5, 5}},
                                 {.label = "tiny", .x = {0, 1, 2}, .y = {1e-4, -1e-4, 1e-4}}}};
  output::stack(chart.series);
  const output::Series edge = as_drawn(chart).series.back();
  ASSERT_EQ(edge.kind, output::SeriesKind::line);
  EXPECT_TRUE(std::ranges::all_of(edge.y, [](double y) { return std::isnan(y); }));
}

TEST(Legible, ALaneUnderAnotherShowsOnBothSidesOfIt) {
  const sim::Frame frame =
      run_text(oscillator("simulation = { dt = 0.05, methods = ['rk4', 'euler', 'gauss4'] }"), 20);
  const output::Chart chart = as_drawn(run_chart("position", frame).value());
  EXPECT_GE(chart.series[0].width, chart.series[2].width + 2);
  EXPECT_EQ(chart.series[1].width, chart.series[2].width);
}

TEST(Legible, ASlopeDoesNotPassForARipple) {
  const std::string text =
      oscillator("simulation.dt = 0.001", "[[plot]]\nname = 'p'\nexpr = 'sin(3*t) + 0.1*sin(400*t)'");
  const output::Series band = as_drawn(run_chart("p", run_text(text, 3)).value()).series.at(0);
  ASSERT_EQ(band.kind, output::SeriesKind::area);
  for (std::size_t i = 1; i + 1 < band.x.size(); ++i) {
    EXPECT_NEAR(band.y[i], std::sin(3 * band.x[i]) + 0.1, 0.06) << band.x[i];
    EXPECT_NEAR(band.base[i], std::sin(3 * band.x[i]) - 0.1, 0.06) << band.x[i];
  }
}

TEST(Ranges, ALongRunKeepsTheTransientThatItBeganWith) {
  const sim::Frame frame =
      run_text("simulation.dt = 0.05\nvariable = [{name = 'y', value = 1, rate = '-y/4'}]", 30'000);
  const output::Series y = run_chart("variables", frame).value().series.at(0);
  for (const double t : {2.0, 5.0, 11.0}) EXPECT_NEAR(output::point_at(y, t).y, std::exp(-t / 4), 1e-3);
}

}  // namespace
}  // namespace phasebox::plots
