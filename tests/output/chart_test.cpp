#include <gmock/gmock.h>

#include <cmath>

#include "output/chart_files.hpp"
#include "output/line_chart.hpp"
#include "output/scale.hpp"

namespace phasebox::output {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> labels(const Scale& scale, double wanted) {
  std::vector<std::string> found;
  for (const Tick& tick : scale.ticks(wanted)) found.push_back(tick.label);
  return found;
}

/// The smallest box around the pure red pixels below the legend.
Box red_extent(const Image& image) {
  Box box{{1e9, -1}, {1e9, -1}};
  for (int y = image.height * 14 / 100; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const std::uint8_t* pixel = &image.pixels[(std::size_t{1} * y * image.width + x) * 4];
      if (pixel[0] < 250 || pixel[1] > 30) continue;
      box = {{std::min<double>(box.x.min, x), std::max<double>(box.x.max, x)},
             {std::min<double>(box.y.min, y), std::max<double>(box.y.max, y)}};
    }
  }
  return box;
}

TEST(Scale, TicksAreRoundAndToldApart) {
  EXPECT_THAT(labels(Scale(line_chart({-0.2, 0.4}, {0, 1}), Along::x), 4),
              ElementsAre("−0.2", "0", "0.2", "0.4"));
  EXPECT_THAT(labels(Scale(line_chart({0, 1}, {1, 1 + 2e-9}), Along::y), 3),
              ElementsAre("1", "1.000000001", "1.000000002"));
  Chart chart = line_chart({0, 1, 2}, {1e-6, -5, 1e2});
  chart.y.logarithmic = true;
  EXPECT_THAT(labels(Scale(chart, Along::y), 5), ElementsAre("10⁻⁶", "10⁻⁴", "10⁻²", "1", "10²"));
  EXPECT_NEAR(Scale(chart, Along::y).share(1e-2), 0.5, 1e-12);
  EXPECT_NEAR(Scale(chart, Along::y).part(0.5, 1).min, 1e-2, 1e-14);
}

TEST(Chart, StacksEachSignOnItsOwnSide) {
  std::vector<Series> layers{{.x = {0}, .y = {2}}, {.x = {0}, .y = {-1}}, {.x = {0}, .y = {3}}};
  stack(layers);
  EXPECT_EQ(std::pair(layers[1].base[0], layers[1].y[0]), std::pair(0.0, -1.0));
  EXPECT_EQ(std::pair(layers[2].base[0], layers[2].y[0]), std::pair(2.0, 5.0));
  EXPECT_EQ(chart_csv({.series = layers}), "series,x,y\nseries 1,0,2\nseries 2,0,-1\nseries 3,0,3\n");
}

TEST(Chart, UsersTextStaysText) {
  Chart chart = line_chart({0.1}, {2});
  chart.series[0].label = "=<b>&";
  const std::string svg = chart_svg(chart);
  EXPECT_THAT(svg, HasSubstr(">=&lt;b&gt;&amp;</text>"));
  EXPECT_THAT(svg, HasSubstr(">time</text>"));
  EXPECT_THAT(svg, HasSubstr(">energy</text>"));
  EXPECT_THAT(chart_csv(chart), HasSubstr("'=<b>&"));
  EXPECT_THROW(chart_file(chart, "plot.pdf"), std::invalid_argument);
}

TEST(Chart, EqualScaleDrawsASquareSquare) {
  Chart chart = line_chart({0, 1, 1, 0, 0}, {0, 0, 1, 1, 0});
  chart.equal_scale = true;
  const Box box = red_extent(chart_image(chart, {800, 500}));
  EXPECT_GT(box.y.max - box.y.min, 250);
  EXPECT_NEAR(box.x.max - box.x.min, box.y.max - box.y.min, 2);
}

TEST(Chart, SurvivesAnyNumbers) {
  const double nan = std::nan("");
  const std::vector<std::vector<double>> cases{{},
                                               {nan, nan, nan},
                                               {0, 0, 0},
                                               {1, HUGE_VAL, 2},
                                               {5e-324, 0, 0},
                                               {-1.7e308, 1.7e308, 0},
                                               {1, -1e100, 1e100}};
  for (const auto& values : cases) {
    for (const int variant : {0, 1, 2, 3}) {
      Chart chart = line_chart({0, 1, 2}, values);
      chart.y.logarithmic = variant == 1;
      if (variant == 2) chart.y.range = Range{0, 1};
      if (variant == 3) chart.series[0].kind = SeriesKind::area;
      EXPECT_THAT(chart_svg(chart), testing::AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
      EXPECT_EQ(chart_image(chart, {160, 100}).width, 160);
    }
  }
}

}  // namespace
}  // namespace phasebox::output
