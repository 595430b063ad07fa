#include <gmock/gmock.h>

#include <cmath>

#include "base/file.hpp"
#include "output/chart.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

/// x'' = -x. Euler multiplies its energy of 1/2 by 1.25 at each step, and backward Euler by 0.8.
constexpr const char* coarse_oscillator = R"(
[simulation]
dt = 0.5
methods = ["euler", "backward-euler"]

[view]
plots = ["energy"]
speed = 10

[[particle]]
name = "p"
position = [1, 0]

[[spring]]
from = [0, 0]
to = "p"
stiffness = 1
rest_length = 0
)";

output::Chart first_plot(Driver& window) {
  return std::ranges::find(window.ws().parts.plots, window.ws().viewer.view.plots.at(0), &ui::PlotTab::name)
      ->chart();
}

TEST(Plots, GiveTheirValuesToTheMouseAndGoWhereItClicks) {
  const WorkingFolder folder;
  Driver window(folder.write("mine.toml", coarse_oscillator));
  window.play_until(4);
  EXPECT_TRUE(window.has("Lane 1/energy error +496 %"));
  const glm::vec2 middle = window.find("Pane 1/Plot").center();
  window.move(middle);
  EXPECT_TRUE(window.has("Readout/t = 2 s, step 4"));
  EXPECT_TRUE(window.has("Readout/Forward Euler 1.221"));
  EXPECT_TRUE(window.has("Readout/Backward Euler 0.2048"));
  window.click(middle);
  EXPECT_EQ(window.frame().clock, 2);

  window.move(window.place({0.25, 0, 0}));
  EXPECT_TRUE(window.has("Readout/t = 1.5 s, step 3"));
  EXPECT_TRUE(window.has("Readout/velocity (−1.375, 0)"));
}

TEST(Plots, AreMadeInTheWindowAndSavedWithTheirAxes) {
  const WorkingFolder folder;
  const std::string file = folder.write("mine.toml", coarse_oscillator);
  {
    Driver window(file);
    window.play_until(2);
    window.command("New plot...");
    window.fill("Plot/Expression", "kinetic; potentail", false);
    EXPECT_TRUE(window.shows("did you mean \"potential\""));
    window.fill("Plot/Expression", "kinetic; potential", false);
    window.fill("Plot/Against", "p.x", false);
    window.fill("Plot/Name", "shares");
    window.until([&] { return window.frame().clock == 2 && !window.frame().scene->plots.empty(); });
    const output::Chart chart = first_plot(window);
    ASSERT_EQ(chart.series.size(), 4);
    EXPECT_EQ(chart.series[0].y.at(1), 0.125) << "the run before the plot was made is there too";

    window.click("Pane 1/More");
    window.click("Axes...");
    window.fill("Axes/Up/From", "3");
    window.fill("Axes/Up/To", "2");
    EXPECT_TRUE(window.shows("from a lower number"));
    window.fill("Axes/Up/From", "0,01");
    window.fill("Axes/Time unit", "years");
    window.keys("Escape");
    for (const char* item : {"Logarithmic", "Show on the cards", "Change this plot..."}) {
      window.click("Pane 1/More");
      window.click(item);
    }
    window.fill("Plot/Name", "parts of it");
    window.keys("ctrl+s");
  }
  Driver window(file);
  const output::Chart chart = first_plot(window);
  EXPECT_EQ(chart.title, "parts of it");
  EXPECT_TRUE(chart.y.logarithmic);
  EXPECT_EQ(chart.y.range.value().min, 0.01);
  EXPECT_TRUE(window.has("Lane 2/kinetic 0"));
  EXPECT_EQ(window.frame().scene->view.time_unit, "years");

  window.click("Pane 1/More");
  window.click("Change this plot...");
  window.click("Plot/Erase");
  window.keys("ctrl+s");
  EXPECT_THAT(base::read_file(file), testing::Not(testing::HasSubstr("parts of it")));
}

}  // namespace
}  // namespace phasebox::test
