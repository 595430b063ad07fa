#include <gmock/gmock.h>

#include "support/scratch_folder.hpp"
#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

float height_of(const Headless& window, std::string_view name) {
  const Landmark* found = window.find(name);
  return found != nullptr ? found->area.size().y : 0;
}

float scene_height(Headless& window) { return window.ws().viewer.cameras.at(0).area().size().y; }

TEST(Panes, APlotTakesTheLargePlaceAtOneClickAndIsSavedThere) {
  const ScratchFolder folder;
  const std::string file =
      folder.write("swing.toml", R"(variable = [{ name = "q", value = 1, acceleration = "-q" }]
view = { plots = ["position", "error"] }
)");
  const HeadlessOptions laptop{.size = {1366, 768}};
  {
    Headless window(file, laptop);
    window.run_until(1);
    window.click("Pane 2/Enlarge");
    window.perform("Save");
  }
  Headless window(file, laptop);
  window.run_until(1);
  EXPECT_EQ(window.frame().scene->view.main, "error");
  EXPECT_GT(height_of(window, "Large pane/Plot"), 380);
  EXPECT_GT(height_of(window, "Pane 1/Plot"), 0);
  EXPECT_EQ(height_of(window, "Pane 2/Plot"), 0);
  EXPECT_LT(scene_height(window), 200);

  window.perform("Inspect a step");
  window.settle();
  EXPECT_GT(scene_height(window), 380) << "a step needs the room";
  window.perform("Inspect a step");
  window.click("Scene pane/Enlarge");
  EXPECT_GT(scene_height(window), 380);
  EXPECT_GT(height_of(window, "Pane 2/Plot"), 0);
}

TEST(Panes, ALargePlotNeedNotHaveAPaneAndASlideCanGiveItsPlaceBack) {
  const ScratchFolder folder;
  Headless window(folder.write("swing.toml", R"(variable = [{ name = "q", value = 1, acceleration = "-q" }]
view = { plots = ["position"], main = "error" }
slide = [{ title = "The scene", view = { main = "" } }]
)"));
  window.run_until(1);
  EXPECT_TRUE(window.frame().reference) << "the plot that needs it is on show";
  window.perform("Next slide");
  EXPECT_EQ(height_of(window, "Large pane/Plot"), 0);
}

TEST(Panes, ADragMovesThePlotWithTheMouseAndADoubleClickBringsItBack) {
  Headless window("spiral");
  window.run_until(10);
  const Rect plot = window.find("Pane 1/Plot")->area;
  window.drag(plot.center(), plot.center() - glm::vec2(plot.size().x / 4, 0));
  const auto range = window.ws().viewer.view.axes.at("energy").x.range.value();
  EXPECT_NEAR(range.low / (range.high - range.low), 0.25, 0.01);

  ImGui::GetIO().MouseDoubleClickTime = 1;  // Frames here are far apart.
  for (int i = 0; i < 2; ++i) window.click(plot.center() + glm::vec2(50, 0));
  EXPECT_FALSE(window.ws().viewer.view.axes.at("energy").x.range);
}

}  // namespace
}  // namespace phasebox::ui
