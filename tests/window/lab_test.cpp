#include <gmock/gmock.h>

#include <cmath>

#include "output/chart.hpp"
#include "window/driver.hpp"

namespace phasebox::test {
namespace {

output::Chart chart(Driver& w, std::string_view name) {
  return std::ranges::find(w.ws().parts.plots, name, &ui::PlotTab::name)->chart();
}

void write_lines(Driver& w, std::initializer_list<const char*> lines) {
  w.fill("Method lines", "", false);
  for (const char* line : lines) {
    w.type(line);
    w.keys("Return");
  }
}

TEST(Lab, WalksThroughAStepAndOnToTheNextWithoutDisturbingTheRun) {
  Driver w("equal-cost");
  w.click("Lane 2/Card");
  w.keys("i");
  w.until([&] { return w.shows("1 of 4: The start"); });
  w.keys("Down Down");
  EXPECT_TRUE(w.shows("3 of 4: Evaluating aₚ"));
  EXPECT_EQ(w.state(1).counts.evaluations, 0U);
  w.keys("Down Down");
  w.until([&] { return w.shows("1 of 4: The start"); });
  EXPECT_EQ(w.state(1).counts.steps, 1U);
  w.click("Taylor terms");
  w.keys("Down");
  EXPECT_TRUE(w.shows("The tangent"));

  w.keys("i shift+i");
  EXPECT_TRUE(w.shows("predictor_corrector.cpp"));
}

TEST(Lab, TheStableStepFollowsTheStiffness) {
  Driver w("two-semi-implicits");
  w.until([&] { return w.ws().stability.largest_step.has_value(); });
  EXPECT_NEAR(*w.ws().stability.largest_step, 2, 1e-9);
  w.fill("Stiffness k value", "400");
  w.until([&] { return w.ws().stability.largest_step < 1; });
  EXPECT_NEAR(*w.ws().stability.largest_step, 0.1, 1e-9);
  // At hω = 3 the multipliers are the roots of μ² + 7μ + 1.
  EXPECT_THAT(w.ws().stability.remark, testing::HasSubstr("by 6.85"));
  EXPECT_NEAR(chart(w, "stability").series.back().y.at(0), 3, 1e-9);
}

TEST(Lab, AMethodIsMarkedWhileWrongAndRacedWhenRight) {
  Driver w("equal-cost", {.unfolded = false});
  w.keys("m");
  write_lines(w, {"b = a(x, v, t)", "v = v + h*c"});
  EXPECT_TRUE(w.shows("Line 2: unknown name"));
  write_lines(w, {"b = a(x, v, t)", "v = v + h*b", "x = x + h*v"});
  EXPECT_TRUE(w.shows("Order 1"));
  EXPECT_EQ(w.frame().lanes.size(), 2U);
  w.click("Race it");
  w.until([&] { return w.ws().run.selected_lane == 2 && w.ws().stability.largest_step > 1; });
  EXPECT_NEAR(*w.ws().stability.largest_step, 2, 1e-9);

  write_lines(w, {"b = a(x, v, t)", "x = x + h*v", "v = v + h*b"});
  w.click("Race it");
  w.until([&] { return w.ws().stability.largest_step == 0.0 && w.frame().lanes[2].t > 0.3; });
  const sim::LaneFrame& euler = w.frame().lanes[2];
  EXPECT_NEAR(euler.energy.total, std::pow(1.01, euler.counts.steps), 1e-12);

  w.click("Templates");
  w.click("Tableau: Ralston");
  w.fill("b 1", "1/");
  EXPECT_FALSE(w.shows("Order"));
  w.fill("b 1", "0,25");
  w.click("Race it");
  w.until([&] { return w.frame().lanes.size() == 4; });
  EXPECT_EQ(w.frame().lanes[3].method->order, 2);
  EXPECT_THAT(w.ws().editor.document.document().text(), testing::HasSubstr("\"2/3\""));
}

TEST(Lab, ConvergenceIsMeasuredInTheBackgroundAndCanBeCancelled) {
  Driver w("equal-cost");
  w.ws().viewer.show_plot("convergence");
  w.settle();
  const auto slope = [&](std::size_t lane) {
    return std::stod(chart(w, "convergence").notes.at(lane).text.substr(6));
  };
  w.until([&] { return chart(w, "convergence").notes.size() == 2; });
  EXPECT_NEAR(slope(0), 1, 0.1);
  EXPECT_NEAR(slope(1), 2, 0.1);
  w.click("One step");
  EXPECT_NEAR(slope(0), 2, 0.1);
  EXPECT_NEAR(slope(1), 3, 0.1);

  w.fill("Convergence/Until", "1e7");
  w.until([&] { return w.has("Convergence/Cancel"); });
  w.click("Convergence/Cancel");
  EXPECT_TRUE(w.has("Convergence/Run"));
}

}  // namespace
}  // namespace phasebox::test
