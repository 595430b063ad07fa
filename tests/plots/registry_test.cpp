#include <gtest/gtest.h>

#include <cmath>

#include "output/chart_files.hpp"
#include "plots/charts.hpp"
#include "plots/lanes.hpp"

namespace phasebox::plots {
namespace {

TEST(Registry, EveryPlotIsDescribedAndCanBeSavedForScenesOfEveryKind) {
  const std::vector frames{run_to(sim::open_builtin("two-walls"), 3, {.reference = true}),
                           run_to(sim::open_builtin("vector-field"), 1),
                           run_text("variable = [{ name = 'n' }]", 1), run_text(level_pendulum, 0)};
  for (const Plot& plot : builtin_plots()) {
    EXPECT_FALSE(plot.title.empty() || plot.tooltip.empty()) << plot.name;
    EXPECT_EQ(!plot.draw && !plot.study, plot.name == "events" || plot.name == "steps") << plot.name;
    if (!plot.draw) continue;
    for (const sim::Frame& frame : frames)
      EXPECT_EQ(output::chart_svg(chart_of(plot, frame)).find("nan"), std::string::npos) << plot.name;
  }
}

TEST(Registry, AnAuthorsOwnPlotWinsOverABuiltInOne) {
  const sim::Frame frame = run_text(oscillator("", "[[plot]]\nname = 'stability'\nexpr = '3*t'"), 1);
  EXPECT_NEAR(run_chart("stability", frame).value().series.at(0).y.back(), 3, 1e-12);
  EXPECT_FALSE(find_plot(*frame.scene, "nothing"));
}

TEST(Charts, EnergyStopsAtTheClock) {
  const output::Chart early = builtin_chart("spiral", "energy", 1.05);
  EXPECT_FALSE(early.y.logarithmic);
  EXPECT_EQ(early.series[0].label, "Forward Euler");
  EXPECT_NEAR(early.series[0].x.back(), 1, 1e-12);
  EXPECT_NEAR(early.series[0].y.back(), std::pow(1.01, 10), 1e-12);
}

TEST(Charts, EnergySaysSoIfItLeavesOutAForce) {
  const std::string pulled = "particle = [{ position = [1, 0] }]\n[[force]]\nvalue = ['-x', 0]\n";
  EXPECT_NE(run_chart("energy", run_text(pulled, 1)).value().caption.find("no potential"), std::string::npos);
  EXPECT_EQ(run_chart("energy", run_text(pulled + "potential = 'x^2/2'", 1)).value().caption, "");
}

TEST(Charts, TheLedgersLayersAddUpToTheStartingEnergy) {
  sim::Setup setup(sim::open_builtin("spiral"));
  setup.parameters["drag"] = 0.3;
  sim::Sandbox sandbox(setup);
  sandbox.advance(5);
  const output::Chart chart = run_chart("ledger", sandbox.frame(), {}).value();
  ASSERT_EQ(chart.series.size(), 4);
  double sum = 0;
  for (const output::Series& layer : chart.series) sum += layer.y.back() - layer.base.back();
  EXPECT_NEAR(sum, 1, 1e-12);
  EXPECT_LT(chart.series.back().y.back(), -0.1);  // Euler made energy.
}

TEST(Charts, ErrorAccelerationAndJerkAreTheKnownOnes) {
  EXPECT_NEAR(builtin_chart("projectile", "error", 2.01, {.reference = true}).series[0].y.back(), 9.8 * 0.2,
              1e-9);
  EXPECT_EQ(builtin_chart("projectile", "acceleration", 1).y.label, "ball.ay");
  const output::Series jerk = builtin_chart("cliff", "jerk", 2).series[0];
  ASSERT_EQ(jerk.y.size(), 5);
  EXPECT_EQ(jerk.y[2], 0);
  EXPECT_NEAR(jerk.y[3], -9.8 / 0.5, 1e-12);
}

TEST(Charts, StepSizesShowTheRejectedTrialsAndCautionsTheirBand) {
  const output::Chart steps = builtin_chart("two-walls", "step-size", 7.25);
  EXPECT_EQ(steps.series.at(1).y, (std::vector{1.0, 0.5}));  // From 950 to 1080 and to 1015.
  EXPECT_EQ(steps.series[0].y.back(), 0.25);
  const output::Chart caution = builtin_chart("two-walls", "cautions", 3);
  EXPECT_EQ(caution.series[0].y.back(), 1000 - 40 - 3 * 130);
  EXPECT_EQ(caution.bands.at(0).range.max, 2);
}

TEST(Lanes, NamesTellNamesakesApartAndKeepAMystery) {
  const sim::Frame frame = run_to(sim::checked_document(R"(
particle = [{}]
lane = [{ method = "euler", dt = 0.5 }, { method = "euler" }, { method = "rk4", mystery = true }])",
                                                        ""),
                                  0);
  EXPECT_EQ(lane_name(frame, 0), "Forward Euler, h = 0.5");
  EXPECT_EQ(lane_name(frame, 1), "Forward Euler, h = 0.01");
  EXPECT_EQ(lane_name(frame, 2), "Mystery C");
}

}  // namespace
}  // namespace phasebox::plots
