#include <gtest/gtest.h>

#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

TEST(SmallLayout, KeepsTheSceneAPlotAndTheFirstControlsInSight) {
  for (const glm::vec2 size : {glm::vec2(360, 640), glm::vec2(740, 340), glm::vec2(820, 520)}) {
    for (const auto& [scene, control] : {std::pair{"spiral", "dt"}, {"lesson-euler", "Next slide"}}) {
      Headless window(scene, {.size = size});
      const bool in_frame = size.y == 520;
      window.ws().viewer.embedded = in_frame;
      window.draw(4);
      for (const char* name : {"Scene", "Plot", "Play", control, in_frame ? "Open in Phasebox" : "Menu"})
        EXPECT_TRUE(window.in_sight(name)) << name << " of " << scene << " at " << size.x;
    }
  }
}

TEST(SmallLayout, HasEveryMenu) {
  Headless window("spiral", {.size = {360, 640}});
  for (const char* name : {"Menu", "View", "View/Orbit camera"}) window.click(name);
  EXPECT_TRUE(window.ws().viewer.view.orbit);
}

}  // namespace
}  // namespace phasebox::ui
