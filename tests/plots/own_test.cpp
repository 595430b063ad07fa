// A scene's own [[plot]]s.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "output/chart_files.hpp"
#include "output/legible.hpp"
#include "plots/charts.hpp"
#include "plots/readings.hpp"

namespace phasebox::plots {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(OwnPlots, SeveralCurvesGoAgainstAnything) {
  const sim::Frame frame = run_text(oscillator("", R"(
    [[plot]]
    name = "first"
    expr = ["t", "2*t"]
    [[plot]]
    name = "circle"
    x = "p.x"
    expr = ["p.vx", "p.x^2"])"),
                                    2);
  const output::Chart chart = run_chart("circle", frame).value();
  ASSERT_EQ(chart.series.size(), 2);
  EXPECT_NEAR(chart.series[0].x.back(), std::cos(2), 1e-8);
  EXPECT_NEAR(chart.series[0].y.back(), -std::sin(2), 1e-8);
  EXPECT_NEAR(chart.series[1].y.back(), std::pow(std::cos(2), 2), 1e-8);
  EXPECT_NE(chart.series[0].color, chart.series[1].color);
  EXPECT_THAT(output::chart_csv(chart), StartsWith("series,p.x,circle\n"));
  EXPECT_THAT(output::chart_csv(chart), HasSubstr(": p.x^2,1,1\n"));
}

TEST(OwnPlots, ALongStepIsDrawnAsItsCurveAndAJumpUpright) {
  // One step of dopri5 spans each flight. They start at t = 1, 3, 5 and are 1 high.
  const sim::Frame frame = run_text(R"(
    simulation.methods = ["dopri5"]
    variable = [{name = "q", value = 1, acceleration = "-2"}]
    caution = [{expr = "q", do = ["q.v = -q.v"]}]
    plot = [{name = "height", expr = "q"}, {name = "speed", expr = "q.v"}])",
                                    6.5);
  const output::Series height = run_chart("height", frame).value().series.at(0);
  for (const double t : {2.0, 3.5, 4.0, 6.25})
    EXPECT_NEAR(output::point_at(height, t).y, 1 - std::pow(std::remainder(t, 2), 2), 0.01) << t;
  const output::Series speed = run_chart("speed", frame).value().series.at(0);
  EXPECT_NEAR(output::point_at(speed, 2.999).y, -1.998, 1e-6);
  EXPECT_NEAR(output::point_at(speed, 3.001).y, 1.998, 1e-6);
}

TEST(OwnPlots, ASectionHasAPointAtEachCrossingHoweverLongTheRunAndForgetsThemOnGoingBack) {
  sim::Sandbox sandbox{sim::Setup(sim::checked_document(oscillator("simulation.dt = 0.05", R"(
    [[caution]]
    name = "middle"
    expr = "p.x"
    direction = "falling"
    [[plot]]
    name = "section"
    at = "middle"
    expr = "p.vx")"),
                                                        ""))};
  sandbox.advance(600 * std::numbers::pi);
  const output::Series points = run_chart("section", sandbox.frame()).value().series.at(0);
  EXPECT_EQ(points.kind, output::SeriesKind::points);
  ASSERT_EQ(points.x.size(), 300);
  for (std::size_t k = 0; k < 300; ++k) {
    EXPECT_NEAR(points.x[k], std::numbers::pi * (0.5 + 2 * static_cast<double>(k)), 1e-3);
    EXPECT_NEAR(points.y[k], -1, 1e-4);
  }
  sandbox.seek(10);
  sandbox.advance(20);
  EXPECT_EQ(run_chart("section", sandbox.frame()).value().series.at(0).x.size(), 3);
}

TEST(OwnPlots, AHistogramCountsTheParticlesThatMove) {
  const sim::Frame frame = run_text(R"(
    particle = [{ velocity = [0.5, 0] }, { velocity = [0, 0.5], mass = 5 }, { velocity = [2.5, 0] },
                { velocity = [6, 0] }, { fixed = true }]
    plot = [{ name = "momentum", expr = 'm*(vx + vy)', histogram = true, range_x = [0, 6] }])",
                                    0.1);
  const output::Series bars = run_chart("momentum", frame).value().series.at(0);
  EXPECT_THAT(bars.x, ElementsAre(0.5, 1.5, 2.5, 3.5, 4.5, 5.5));
  EXPECT_THAT(bars.y, ElementsAre(1, 0, 2, 0, 0, 1));
}

TEST(OwnPlots, AHistogramHasAsManyBarsAsItsBins) {
  const auto bars = [](const std::string& keys) {
    const std::string row = "grid = [{count = [12, 1], origin = [0.25, 0], across = [0.5, 0]}]\n";
    return run_chart("p",
                     run_text(row + "plot = [{name = 'p', expr = 'x', histogram = true, " + keys + "}]", 0.1))
        .value()
        .series.at(0);
  };
  EXPECT_THAT(bars("bins = 3, range_x = [0, 9]").x, ElementsAre(1.5, 4.5, 7.5));
  EXPECT_THAT(bars("bins = 3, range_x = [0, 9]").y, ElementsAre(6, 6, 0));
  EXPECT_THAT(bars("bins = 1").y, ElementsAre(12));
  const std::vector<double> many = bars("bins = 1000").y;
  EXPECT_EQ(many.size(), 1000U);
  EXPECT_EQ(std::ranges::count(many, 1), 12);
  for (const char* wrong : {"bins = 0", "bins = 2.5", "bins = 1001"})
    EXPECT_THAT([&] { bars(wrong); },
                testing::ThrowsMessage<scene::Error>(HasSubstr("bins must be a whole number")));
}

TEST(OwnPlots, SeeTheEnergyAndTheStepUnlessTheAuthorHasTakenTheName) {
  const sim::Frame frame =
      run_text(oscillator("simulation.dt = 0.02\nparameters.potential = 7",
                          "[[plot]]\nname = 'a'\nexpr = ['energy', 'kinetic', 'dt', 'potential']"),
               1);
  const output::Chart chart = run_chart("a", frame).value();
  EXPECT_NEAR(chart.series.at(0).y.back(), 0.5, 1e-8);
  EXPECT_NEAR(chart.series.at(1).y.back(), std::pow(std::sin(1), 2) / 2, 1e-8);
  EXPECT_EQ(chart.series.at(2).y.front(), 0.02);
  EXPECT_EQ(chart.series.at(3).y.back(), 7);
}

TEST(OwnPlots, AreNotNeededToSeeTheVariables) {
  const sim::Frame frame = run_text(R"(plot = [{ name = "other", x = "a", expr = "t" }]
    variable = [{ name = "a", value = 1, rate = "-a" }, { name = "count" }, { name = "b", rate = "a" }])",
                                    1);
  const output::Chart chart = run_chart("variables", frame).value();
  ASSERT_EQ(chart.series.size(), 2);
  EXPECT_NEAR(chart.series[0].y.back(), std::exp(-1), 1e-9);
  EXPECT_NEAR(chart.series[1].y.back(), 1 - std::exp(-1), 1e-9);
}

TEST(OwnPlots, MistakesAreNamed) {
  const auto complaint = [](const std::string& keys) -> std::string {
    try {
      sim::checked_document(oscillator("", "[[plot]]\nname = 'a'\n" + keys), "f");
    } catch (const scene::Error& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(complaint("expr = []"), HasSubstr("at least one"));
  EXPECT_THAT(complaint("expr = ['t', 'q']"), HasSubstr("unknown name \"q\""));
  EXPECT_THAT(complaint("expr = 't'\nat = 'wall'"), HasSubstr("[[caution]]"));
  EXPECT_THAT(complaint("expr = 't'\nrange = [2, 1]"), HasSubstr("lower number"));
  EXPECT_THAT(complaint("expr = 't'\nrange_x = 3"), HasSubstr("two numbers"));
  EXPECT_THAT(complaint("expr = 'x'\nhistogram = true\nx = 't'"), HasSubstr("histogram"));
  EXPECT_THAT(complaint("expr = 't'\n[view.axes.enrgy]\nlog = true"), HasSubstr("did you mean \"energy\""));
}

TEST(Readings, GiveEveryLanesValueAndSayWhenItLiesBetweenSteps) {
  const sim::Frame frame = run_text(
      oscillator(
          "lane = [{ method = 'euler', dt = 0.1 }, { method = 'backward-euler', dt = 0.01 }, { dt = 0.25 }]"),
      2);
  const double t = nearest_step(frame, 0, 0.72);
  EXPECT_EQ(moment_text(frame, 0, t), "t = 0.7 s, step 7");
  const std::vector<PlotReading> readings = readings_at(run_chart("energy", frame).value(), t);
  ASSERT_EQ(readings.size(), 3);
  EXPECT_EQ(readings[0].text, "0.5361");  // 1.01^7 / 2
  EXPECT_EQ(readings[1].text, "0.4965");  // 1.0001^-70 / 2
  EXPECT_EQ(readings[2].text, "≈ 0.5");
  EXPECT_NEAR(focus_places(frame, 0.2)[0].x, 0.99, 1e-12);
}

TEST(OwnPlots, LabelsTakeThePlaceOfFormulas) {
  const sim::Frame frame = run_text(oscillator("",
                                               "[[plot]]\nname = 'two'\nx = 'p.x/3'\nexpr = ['t', '2*t']\n"
                                               "labels = ['slow', 'fast']\nx_label = 'a third'"),
                                    1);
  const output::Chart chart = run_chart("two", frame).value();
  EXPECT_EQ(chart.x.label, "a third");
  EXPECT_EQ(chart.key.at(1).label, "fast");
  EXPECT_THAT(output::chart_csv(chart), HasSubstr(": slow,"));
}

}  // namespace
}  // namespace phasebox::plots
