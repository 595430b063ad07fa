// Dragging a slider: the whole run moves, over its ghost, and the move can be undone.

#include <gmock/gmock.h>

#include <cmath>

#include "base/file.hpp"
#include "sim/sandbox.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

std::vector<std::string> methods_in(Driver& window) {
  std::vector<std::string> methods;
  for (const sim::LaneFrame& lane : window.frame().lanes) methods.push_back(lane.settings.method);
  return methods;
}

double step_of(Driver& window) { return window.frame().lanes[0].settings.dt; }

TEST(Sliders, TheSpiralFollowsTheFingerOverItsGhost) {
  Driver window("spiral");
  window.play_until(6);
  const ui::Rect track = window.find("dt");
  window.move(track.center());
  window.press();
  for (const float share : {0.3F, 0.7F}) {
    window.move({std::lerp(track.min.x, track.max.x, share), track.center().y});
    const double h = step_of(window);
    EXPECT_EQ(window.frame().clock, 6);
    EXPECT_NEAR(window.frame().lanes[0].energy.total, std::pow(1 + h * h, std::ceil(6 / h - 1e-9)), 1e-9);
    ASSERT_NE(window.ws().run.before(), nullptr);
    EXPECT_NEAR(window.ws().run.before()->lanes[0].energy.total, std::pow(1.01, 60), 1e-12);
  }
  window.release();
  EXPECT_TRUE(window.has("was 0.1"));

  window.fill("Stiffness k value", "4");
  window.keys("bracketleft");
  sim::Sandbox fresh(window.frame().setup);
  fresh.advance(6);
  for (const std::size_t lane : {0, 1, 2}) EXPECT_TRUE(window.state(lane).u == fresh.lane(lane).state().u);
  EXPECT_EQ(window.frame().lanes[0].energy.initial, 4);
}

TEST(Sliders, MovesLanesAndEditsAreUndoneInTurn) {
  for (const char* effect : {"the whole run", "from now on"}) {
    Driver window("spiral");
    window.click(effect);
    window.keys("Right Right");
    window.slide("dt", 0.2F);
    const double moved = step_of(window);
    window.keys("j ctrl+d 2");
    window.command("Remove the lane");
    window.fill("Stiffness k value", "4");

    window.keys("ctrl+z");
    EXPECT_EQ(window.ws().run.scene().parameters[0].value, 1) << effect;
    window.keys("ctrl+z");
    EXPECT_THAT(methods_in(window), testing::ElementsAre("euler", "backward-euler", "rk4"));
    EXPECT_EQ(window.ws().run.scene().particles.size(), 2);
    window.keys("ctrl+z");
    EXPECT_EQ(window.ws().run.scene().particles.size(), 1);
    EXPECT_EQ(step_of(window), moved);
    window.keys("ctrl+z");
    EXPECT_EQ(step_of(window), 0.1);
    EXPECT_FALSE(window.ws().editor.document.undo_label());
    window.keys("ctrl+y ctrl+y ctrl+y");
    EXPECT_EQ(step_of(window), moved);
    EXPECT_THAT(methods_in(window), testing::ElementsAre("euler", "rk4"));
  }
}

TEST(Sliders, TheSwitchSuitsTheScenesSizeAndIsSaved) {
  const WorkingFolder folder;
  Driver window(folder.write("large.toml", "[[cloud]]\ncount = 5000\nmin = [0, 0]\nmax = [9, 9]\n"));
  EXPECT_FALSE(window.ws().run.whole_run());
  window.click("the whole run");
  window.keys("ctrl+s");
  EXPECT_THAT(base::read_file(folder.file("large.toml")), testing::HasSubstr("sliders = \"whole-run\""));
}

TEST(Sliders, TheMarkOfTheStableStepIsAlwaysOnTheTrack) {
  const WorkingFolder folder;
  // The limit is 2/ω = 2, far beyond twenty times the file's step.
  Driver window(folder.write("fine.toml", R"(
    simulation = { dt = 0.001, methods = ["symplectic-euler"] }
    particle = [{ position = [1, 0] }]
    spring = [{ from = "p1", to = [0, 0], stiffness = 1, rest_length = 0 }])"));
  window.until([&] { return window.ws().stability.largest_step.has_value(); });
  window.slide("dt", 1.1F);
  EXPECT_GT(step_of(window), 2);
}

TEST(Sliders, TheInspectorHasThemAndAColourPicker) {
  Driver window("spiral");
  window.play_until(1);
  window.keys("j");
  window.slide("Inspector/Mass slider", 1.1F);
  EXPECT_EQ(window.ws().run.scene().particles[0].mass, 10);
  EXPECT_EQ(window.frame().lanes[0].energy.initial, 5.5);
  window.click("Inspector/Pick a colour");
  window.click("Swatch 2");
  EXPECT_EQ(window.ws().run.scene().particles[0].color, 0x56B4E9U);
  window.keys("Escape ctrl+z ctrl+z");
  EXPECT_FALSE(window.ws().editor.document.undo_label());
  EXPECT_NEAR(window.frame().lanes[0].energy.total, std::pow(1.01, 10), 1e-12);
}

TEST(Typing, ASlidersNumberReplacesTheLastOneTyped) {
  Driver driver("spiral");
  for (const char* text : {"1", "2"}) {
    driver.click("dt value");
    driver.type(text);
    driver.keys("Return");
  }
  EXPECT_EQ(driver.frame().lanes[0].settings.dt, 2);
}

TEST(Typing, ASlidersMenuHandsTheKeyboardToItsNumber) {
  Driver driver("spiral");
  driver.move(driver.find("dt").center());
  driver.press(3);
  driver.release(3);
  driver.click("Type a value");
  driver.type("0.25");
  driver.keys("Return");
  EXPECT_EQ(driver.frame().lanes[0].settings.dt, 0.25);
}

}  // namespace
}  // namespace phasebox::test
