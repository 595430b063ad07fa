#include <gmock/gmock.h>

#include <algorithm>
#include <thread>

#include "output/scale.hpp"
#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

/// The plot, once all its runs have come.
output::Chart finished_chart(Headless& window, const std::string& name) {
  window.settle();
  return std::ranges::find(window.ws().parts.plots, name, &PlotTab::name)->chart();
}

TEST(SweepPlots, AClickOnAZeroSetsTheSliderToIt) {
  Headless window("energy-levels");
  const output::Chart chart = finished_chart(window, "Miss at the right wall");
  const Rect area = window.find("Plot")->area;
  const auto across = static_cast<float>(output::Scale(chart, output::Along::x).share(16));
  window.click({area.min.x + across * area.size().x + 7, area.center().y + 3});
  EXPECT_NEAR(window.frame().scene->parameters[0].value, 16, 1e-4);
  EXPECT_TRUE(window.find("140 runs")) << "its own slider calls for no new runs";
}

TEST(SweepPlots, AreMadeFromTheSliderLastMovedAndFollowTheOthers) {
  Headless window("competing-species");
  window.slide("Harm to sheep", 0.25F);
  window.click("Plot against");
  window.fill("Plot/to", "0.5", false);
  window.fill("Plot/until t =", "200", false);
  window.fill("Plot/Expression", "sheep");
  // With b = 0 the sheep do not notice the rabbits.
  EXPECT_NEAR(finished_chart(window, "sheep against b").series.at(0).y.front(), 2, 1e-9);
  window.slide("Harm to rabbits", 0);
  const double a = window.frame().scene->parameters[0].value;
  EXPECT_NEAR(finished_chart(window, "sheep against b").series.at(0).y.back(), 0.5 / (1 - a / 2), 1e-9);
}

TEST(SweepPlots, AreMadeFromTheTolerance) {
  Headless window("adaptive-orbit");
  window.slide("Tolerance", 0.5F);
  window.click("Plot against");
  window.fill("Plot/runs", "3", false);
  window.fill("Plot/from", "1e-8", false);
  window.fill("Plot/to", "1e-4", false);
  window.fill("Plot/Expression", "energy");
  EXPECT_THAT(finished_chart(window, "energy against tolerance").series.at(0).x,
              testing::ElementsAre(1e-8, 1e-6, 1e-4));
  EXPECT_EQ(window.frame().scene->plots.back().over->name, "tolerance");
}

}  // namespace
}  // namespace phasebox::ui
