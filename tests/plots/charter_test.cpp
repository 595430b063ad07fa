#include <gmock/gmock.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "output/legible.hpp"
#include "plots/axes.hpp"
#include "plots/charts.hpp"

namespace phasebox::plots {
namespace {

using output::Along;
using output::SeriesKind;

output::Chart on_a_page(output::Chart chart) {
  make_legible(chart, output::Scale(chart, Along::x), output::Scale(chart, Along::y), {800, 500});
  return chart;
}

/// Calls `visit` with the middle of each piece of line, and returns how many there are.
template <class Visit>
int each_piece(const output::Chart& chart, const Visit& visit) {
  int count = 0;
  for (const output::Series& series : chart.series) {
    for (std::size_t i = 1; series.kind == SeriesKind::line && i < series.x.size(); ++i) {
      const glm::dvec2 middle((series.x[i - 1] + series.x[i]) / 2, (series.y[i - 1] + series.y[i]) / 2);
      if (std::isnan(middle.y)) continue;
      visit(middle);
      ++count;
    }
  }
  return count;
}

/// q = cos t, for 100,000 steps. Every 64th step lies nearly a whole turn on.
const sim::Frame& long_swing() {
  static const sim::Frame frame = run_text(R"(simulation = { dt = 0.098, methods = ['rk4'] }
                                              variable = [{ name = 'q', value = 1, acceleration = '-q' }])",
                                           9800);
  return frame;
}

TEST(LongRun, ACircleStaysThin) {
  const output::Chart chart = on_a_page(run_chart("phase", long_swing()).value());
  EXPECT_GT(each_piece(chart, [](glm::dvec2 at) { ASSERT_NEAR(glm::length(at), 1, 0.01); }), 4000);
}

TEST(LongRun, AFastSwingNeverPassesForASlowOne) {
  output::Chart chart = run_chart("position", long_swing()).value();
  for (const double span : {100, 1000}) {
    chart.x.range = {5000, 5000 + span};
    const output::Chart drawn = on_a_page(chart);
    each_piece(drawn, [&](glm::dvec2 at) {
      if (span == 100 && at.x > 5000 && at.x < 5100) {
        EXPECT_NEAR(at.y, std::cos(at.x), 0.05);
      }
    });
    // The kept points fill the swing, in any stretch of twenty turns.
    const output::Series& kept = chart.series.at(0);
    std::vector<double> heights;
    for (std::size_t i = 0; i < kept.x.size(); ++i) {
      if (std::abs(kept.x[i] - 5000 - span) < 20 * std::numbers::pi) heights.push_back(kept.y[i]);
    }
    EXPECT_GT(std::ranges::max(heights) - std::ranges::min(heights), 1.5);
  }
}

TEST(LongRun, ASlowCurveStaysOneLine) {
  const sim::Frame frame = run_text(R"(simulation = { dt = 1e-4, methods = ['heun'] }
                                       variable = [{ name = 'q', value = 1, acceleration = '-q' }])",
                                    6);
  for (const char* plot : {"phase", "position"}) {
    const output::Chart chart = on_a_page(run_chart(plot, frame).value());
    ASSERT_EQ(chart.series.size(), 1);
    EXPECT_LT(chart.series[0].x.size(), 11'000);
    EXPECT_EQ(each_piece(chart, [](glm::dvec2) {}), chart.series[0].x.size() - 1);
  }
}

TEST(Ghost, StaysInViewOnlyWhileThePresentRunKeepsHalfTheAxis) {
  const auto swing = [](const std::string& size) {
    return run_text("variable = [{ name = 'q', value = " + size + ", acceleration = '-q' }]", 7);
  };
  const sim::Frame before = swing("1");
  const output::Chart small = run_chart("position", swing("0.01"), {.before = &before}).value();
  EXPECT_GT(height_used(small, 1), 0.4);
  const output::Chart alike = run_chart("position", swing("0.8"), {.before = &before}).value();
  EXPECT_TRUE(wholly_in_view(alike, 0));
}

}  // namespace
}  // namespace phasebox::plots
