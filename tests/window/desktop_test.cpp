// The window among other people's keyboards and screens.

#include "window/desktop.hpp"

#include <SDL.h>
#include <gtest/gtest.h>

#include "app/placement.hpp"
#include "window/driver.hpp"

namespace phasebox::test {
namespace {

class OnAKeyboard : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override { choose(GetParam()); }
  void TearDown() override { choose("us"); }

 private:
  static void choose(const char* name) {
    xdotool({"key", "Shift_L"});  // xdotool's keyboard gets a layout only once it has been used.
    EXPECT_EQ(Process({"setxkbmap", name}).wait(), 0);
  }
};

TEST_P(OnAKeyboard, EachKeyDoesWhatIsPrintedOnIt) {
  Driver driver("spiral");
  const double dt = driver.frame().lanes[0].settings.dt;
  const double scale = driver.ws().viewer.cameras[0].scale();
  driver.keys("plus");
  EXPECT_NEAR(driver.ws().viewer.cameras[0].scale() / scale, 1.25, 1e-9);
  driver.keys("minus minus");
  EXPECT_NEAR(driver.ws().viewer.cameras[0].scale() / scale, 0.8, 1e-9);
  EXPECT_EQ(driver.frame().lanes[0].settings.dt, dt);
  driver.keys("bracketright bracketright bracketleft");
  EXPECT_EQ(driver.frame().lanes[0].settings.dt, 2 * dt);
  driver.keys("2");
  EXPECT_EQ(driver.ws().run.selected_lane, 1);
  const double speed = driver.ws().viewer.view.speed;
  driver.keys("period period comma");
  EXPECT_EQ(driver.ws().viewer.view.speed, 2 * speed);

  driver.keys("ctrl+plus");
  EXPECT_GT(driver.ws().settings.text_scale, 1);
  driver.keys("ctrl+minus ctrl+minus");
  EXPECT_LT(driver.ws().settings.text_scale, 1);
}

INSTANTIATE_TEST_SUITE_P(Desktop, OnAKeyboard, testing::Values("us", "de", "fr"));

TEST(Desktop, TheTitleBarStaysOnALowScreen) {
  const app::Borders frame{{8, 31}, {8, 8}};
  const app::Placement above_the_task_bar{{0, 0}, {1366, 728}};
  EXPECT_EQ(app::centered({1280, 720}, above_the_task_bar, frame), (app::Placement{{43, 31}, {1280, 689}}));
  EXPECT_EQ(app::centered({1280, 720}, {{100, 0}, {600, 300}}, frame),
            (app::Placement{{108, 31}, {640, 400}}));
}

TEST(Desktop, ItDrawsWhileTheSystemHoldsItsThreadToResizeIt) {
  Driver driver("spiral");
  const int frames = ImGui::GetFrameCount();
  SDL_Event exposed{};
  exposed.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_EXPOSED, .data1 = 1};
  SDL_PushEvent(&exposed);
  EXPECT_EQ(ImGui::GetFrameCount(), frames + 1);
}

}  // namespace
}  // namespace phasebox::test
