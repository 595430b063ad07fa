// What a newcomer sees first, the menus of the right button, and keys that must not do harm.

#include <gmock/gmock.h>

#include "window/desktop.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

void right_click(Driver& window, glm::vec2 at) {
  window.move(at);
  window.press(3);
  window.release(3);
}

TEST(FirstScreen, TheSceneHasOverHalfOfItAndFoldsAreRemembered) {
  const ScratchFolder folder;
  const DriverOptions options{.size = {1366, 768}, .folder = folder.path(), .unfolded = false};
  {
    Driver window("spiral", options);
    const glm::vec2 scene = window.find("Scene").size();
    const glm::vec2 story = window.find("Story").size();
    EXPECT_GT(scene.x * scene.y - story.x * story.y, 1366 * 768 / 2);
    EXPECT_TRUE(window.has("Lessons"));
    EXPECT_FALSE(window.has("Trails"));
    window.click("Sections/More controls");
    window.click("Sections/Show");
  }
  Driver window("spiral", options);
  EXPECT_TRUE(window.has("Trails"));
  EXPECT_FALSE(window.has("Write cautions and rules"));
}

TEST(FirstScreen, WorksAtHalfTheWidth) {
  Driver window("spiral", {.size = {683, 768}, .unfolded = false});
  const ui::Rect screen{{0, 0}, {683, 768}};
  for (const char* control :
       {"Play", "Timeline", "Lessons", "Present", "dt", "Sections/More controls", "Build"})
    EXPECT_TRUE(screen.contains(window.find(control).max)) << control;
  EXPECT_LE(window.find("Story").max.y, window.find("Scene").min.y + 1);
  for (const Vec3 point : {Vec3(-2, -2, 0), Vec3(2, 2, 0)})
    EXPECT_TRUE(window.find("Scene").contains(window.place(point)));
}

TEST(FirstScreen, RightClicksOpenMenusAndRightDragsDoNot) {
  Driver window("spiral");
  window.drag(window.place({-1, 1, 0}), window.place({-1.5, 1, 0}), 3);
  EXPECT_FALSE(window.has("Scene menu/Fit"));
  right_click(window, window.place({-1, -1, 0}));
  window.click("Scene menu/Add a particle here");
  EXPECT_EQ(window.ws().run.scene().particles.at(1).position, Vec3(-1, -1, 0));
  right_click(window, window.place({-1, -1, 0}));
  window.click("Scene menu/Erase");
  EXPECT_EQ(window.ws().run.scene().particles.size(), 1);

  right_click(window, window.find("Lane 2/Card").center());
  window.click("Remove the lane");
  EXPECT_EQ(window.frame().lanes.at(1).settings.method, "rk4");
  window.keys("bracketleft");
  right_click(window, window.find("dt").center());
  window.click("Back to the scene's value");
  EXPECT_EQ(window.frame().lanes[0].settings.dt, 0.1);
}

TEST(Typing, AMistakeKeepsTheKeyboardAndEscapeLosesNothing) {
  Driver window("spiral");
  window.keys("j");
  window.fill("Inspector/Mass", "2r");
  window.keys("BackSpace Return");
  EXPECT_EQ(window.ws().run.scene().particles.at(0).mass, 2);
  window.keys("Escape");
  EXPECT_FALSE(window.has("Inspector/Mass"));

  window.fill("dt value", "0.2e");
  window.keys("BackSpace Return");
  EXPECT_EQ(window.frame().lanes[0].settings.dt, 0.2);

  window.keys("m");
  window.fill("Method lines", "x = x + h*oops", false);
  window.keys("Escape");
  EXPECT_TRUE(window.shows("oops"));
  window.keys("Escape");
  EXPECT_FALSE(window.has("Method lines"));
  window.keys("m");
  EXPECT_TRUE(window.shows("oops"));
}

TEST(Saving, IntoANewFolderNamesTheSceneAndTheWindow) {
  const WorkingFolder folder;
  Driver window("spiral");
  window.keys("ctrl+n ctrl+s");
  window.click("Files/New folder");
  window.type("week 3");
  window.keys("Return");
  window.fill("Files/Name", "swing");
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "week 3" / "swing.toml"));
  EXPECT_EQ(window.ws().editor.document.document().scene().title, "swing");
  EXPECT_FALSE(window.shows("Untitled"));
  std::string id = xdotool({"getwindowfocus", "-f"});
  id.resize(id.find('\n'));
  EXPECT_THAT(xdotool({"getwindowname", id}), testing::StartsWith("swing"));
}

}  // namespace
}  // namespace phasebox::test
