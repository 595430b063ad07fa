// The mouse on the scene, what is drawn there, and the window as a whole.

#include <SDL.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ctime>
#include <thread>

#include "base/file.hpp"
#include "sim/open.hpp"
#include "sim/runner.hpp"
#include "ui/snapshot.hpp"
#include "window/desktop.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

using testing::HasSubstr;

ui::Color color_at(const output::Image& image, glm::vec2 at) {
  const std::size_t first =
      4 * (static_cast<std::size_t>(at.y) * image.width + static_cast<std::size_t>(at.x));
  return IM_COL32(image.pixels.at(first), image.pixels.at(first + 1), image.pixels.at(first + 2), 255);
}

/// The middle of the pixels of exactly this colour, within the scene.
glm::vec2 seen_at(Driver& window, ui::Color color) {
  const output::Image image = window.window().picture();
  const ui::Rect area = window.find("Scene");
  glm::dvec3 sum(0);
  for (int y = static_cast<int>(area.min.y); y < static_cast<int>(area.max.y); ++y) {
    for (int x = static_cast<int>(area.min.x); x < static_cast<int>(area.max.x); ++x) {
      if (color_at(image, {x, y}) == color) sum += glm::dvec3(x + 0.5, y + 0.5, 1);
    }
  }
  return glm::dvec2(sum) / sum.z;
}

TEST(Stage, PicksWhatIsSeenAtEveryDisplayScale) {
  const ScratchFolder folder;
  const std::string path = folder.write("pair.toml", R"(
particle = [{ position = [1, 0.5], color = "#ff00ff" }, { position = [1.2, 0.5] }]
view = { center = [0, 0], width = 6 })");
  for (const float scale : {1.0F, 1.25F, 2.0F}) {
    Driver window(path, {.size = glm::vec2(1280, 720) * scale, .display_scale = scale});
    EXPECT_NEAR(ui::px(1), 0.9 * scale, 0.026);
    const glm::vec2 seen = seen_at(window, ui::from_rgb(0xFF00FF));
    const double per_unit = window.ws().viewer.cameras[0].scale();
    window.drag(seen, seen + glm::vec2(-per_unit, per_unit / 2));
    EXPECT_LT(glm::distance(window.frame().lanes[0].positions[0], {0, 0, 0}), 1.5 / per_unit) << scale;
    EXPECT_EQ(window.frame().lanes[0].positions[1], glm::vec3(1.2, 0.5, 0));
  }
}

TEST(Stage, GrabsAndThrowsInEveryLaneAtOnce) {
  Driver window("constant-motion");
  window.ws().viewer.view.pause_at.reset();
  window.move(window.place({0, 0, 0}, 1));
  window.press();
  window.move(window.place({3, 0.5, 0}, 1));
  window.keys("space");
  window.until([&] { return window.frame().clock > 0.1; });
  for (const sim::LaneFrame& lane : window.frame().lanes)
    EXPECT_LT(glm::distance(lane.positions[0], {3, 0.5, 0}), 0.03);
  window.move(window.place({2.5, 0.5, 0}, 1));
  xdotool({"mousemove_relative", "--", "-30", "0", "mouseup", "1"});
  window.settle();
  window.keys("space");
  EXPECT_LT(window.state(0).u[3], -1);
  for (const std::size_t lane : {1, 2}) EXPECT_EQ(window.state(lane).u[3], window.state(0).u[3]);
}

TEST(Stage, PansZoomsFitsAndOrbits) {
  Driver window("spiral");
  const glm::vec2 spot = glm::round(window.place({-1, 1, 0}));
  const double scale = window.ws().viewer.cameras[0].scale();
  window.move(spot);
  window.wheel(2);
  EXPECT_NEAR(window.ws().viewer.cameras[0].scale() / scale, 1.44, 1e-6);
  EXPECT_LT(glm::distance(window.place({-1, 1, 0}), spot), 1);
  window.drag(spot, spot + glm::vec2(340, 40));
  EXPECT_LT(glm::distance(window.place({-1, 1, 0}), spot + glm::vec2(340, 40)), 1);
  EXPECT_FALSE(window.find("Scene").contains(window.place({1, 0, 0})));
  window.keys("f");
  EXPECT_TRUE(window.find("Scene").contains(window.place({1, 0, 0})));

  window.command("scene: spring-3d");
  window.keys("space r");
  window.drag(spot, spot + glm::vec2(90, 0));
  EXPECT_NEAR(window.ws().viewer.view.yaw, 30 - 40, 1e-3);
  const Vec3 bob(1.1, 1.45, 0);
  window.drag(window.place(bob), window.place(bob) + glm::vec2(0, 50));
  const ui::Camera camera = window.ws().viewer.cameras[0];
  EXPECT_LT(glm::distance(Vec3(window.frame().lanes[0].positions[0]),
                          bob - 50 / camera.scale_at(bob) * camera.up()),
            0.01);
}

TEST(Stage, AClickInAFlowStartsACurve) {
  Driver window("vector-field");
  window.click(window.place({3, -2, 0}));
  window.keys("Right");
  const glm::vec3 euler = window.frame().lanes[1].positions.at(2);
  EXPECT_LT(glm::distance(euler, glm::vec3(3 - 0.15 * 2, -2 + 0.15 * (0.6 - std::sin(3)), 0)), 0.03);
}

TEST(Stage, TheKeyboardThrowsStartsCurvesAndMovesSplitters) {
  Driver window("spiral");
  window.keys("shift+Left");
  // Towards the left, at a third of the view's height a second.
  const double height = window.find("Scene").size().y / window.ws().viewer.cameras[0].scale();
  for (const std::size_t lane : {0, 1}) {
    EXPECT_NEAR(window.state(lane).u[3], -height / 3 / window.ws().viewer.view.speed, 0.01);
    EXPECT_EQ(window.state(lane).u[4], 0);
  }

  const ui::Rect before = window.find("Scene");
  window.command("Taller plots");
  window.command("Narrower controls");
  EXPECT_LT(window.find("Scene").max.y, before.max.y - 50);
  EXPECT_NEAR(window.find("Scene").min.x, before.min.x - ui::px(40), 1);

  window.keys("Right Right");
  EXPECT_FALSE(window.has("Pane 1/Fit"));
  window.keys("alt+equal");
  EXPECT_TRUE(window.has("Pane 1/Fit"));
  window.command("Fit the plots");
  EXPECT_FALSE(window.has("Pane 1/Fit"));

  window.command("scene: vector-field");
  window.keys("space");
  window.command("Start a curve");
  EXPECT_LT(
      glm::distance(Vec3(window.frame().lanes[0].positions.at(2)), window.ws().viewer.cameras[0].center()),
      1e-6);
}

TEST(Stage, OpensScenesEveryWayAndKeepsTheRunIfOneIsBad) {
  const WorkingFolder folder;
  std::filesystem::create_directory(folder.path() / "week 1");
  const std::string good =
      folder.write("week 1/振り子 #1.toml", "title = \"100% ## 振り子\"\n[[particle]]\nvelocity = [3, 0]");
  const std::string bad = folder.write("bad.toml", "[[particle]]\nmas = 2");
  Driver window("spiral");
  window.keys("Right");
  window.drop(bad);
  EXPECT_TRUE(window.shows(bad + ":2:"));
  EXPECT_EQ(window.state(0).counts.steps, 1);

  window.keys("ctrl+o");
  window.fill("Files/Folder", "week 1");
  window.click("Files/Up");
  window.click("Files/week 1");
  window.click("Files/振り子 #1.toml");
  window.click("Files/Open");
  window.play_until(2);
  EXPECT_NEAR(window.frame().lanes[0].positions[0].x, 6, 1e-5);
  EXPECT_TRUE(window.has("100% ## 振り子"));
  EXPECT_THAT(SDL_GetWindowTitle(window.window().handle()), HasSubstr("100% ## 振り子"));

  for (const char* name : {"File", "File/Built-in scenes", "File/Methods", "File/Off the cliff"})
    window.click(name);
  EXPECT_EQ(window.ws().run.scene().particles[0].name, "car");
  window.drop(good);
  EXPECT_EQ(window.frame().setup.document.file(), good);
}

TEST(Stage, RemembersTheLookAndIgnoresDamagedSettings) {
  const ScratchFolder folder;
  float splitter = 0;
  {
    Driver window("spiral", {.size = {1400, 800}, .folder = folder.path()});
    window.keys("ctrl+t ctrl+equal");
    window.drag(window.find("Plots splitter").center(), {700, 400});
    splitter = window.find("Plots splitter").min.y;
    EXPECT_NEAR(splitter, 400, 1);
  }
  {
    Driver window("spiral", {.size = {0, 0}, .folder = folder.path()});
    EXPECT_FALSE(ui::theme().dark);
    EXPECT_EQ(window.ws().settings.text_scale, 1.1F);
    EXPECT_EQ(ui::vec(ImGui::GetIO().DisplaySize), glm::vec2(1400, 800));
    EXPECT_EQ(window.find("Plots splitter").min.y, splitter);
  }
  for (const char* damage :
       {"dark = 0\ntext_scale = 1e9\n", "dark = 0\n\x01\xFF\xFE", "dark = nan", "=", ""}) {
    folder.write("window.ini", damage);
    EXPECT_EQ(ui::load_settings(folder.path()), ui::Settings{}) << damage;
  }
}

TEST(Stage, DrawsNothingWhilePausedAndUntouched) {
  Driver window("spiral");
  window.window().settle();
  const auto start = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - start < std::chrono::milliseconds(1100)) window.window().turn();
  // An idle turn sleeps for a second; a window that kept drawing would make dozens in that time.
  int turns = 0;
  const auto idle = std::chrono::steady_clock::now();
  for (; std::chrono::steady_clock::now() - idle < std::chrono::milliseconds(900); ++turns)
    window.window().turn();
  EXPECT_LE(turns, 4);
}

TEST(Stage, ASnapshotShowsEachThingWhereItIs) {
  const ScratchFolder folder;
  Driver window(folder.write("crowd.toml", R"(
wall = [{ from = [-1, -1], to = [1, -1], thickness = 0.05 }]
grid = [{ count = [10, 10], across = [0.1, 0], down = [0, 0.1], radius = 0.04, stiffness = 1, color = "#00ff00" }]
view = { center = [0, 0], width = 4, grid = false })"));
  std::optional<output::Image> image;
  window.ws().parts.each_frame.emplace_back([&] {
    if (!image)
      image = ui::snapshot(window.frame(), window.ws().viewer.view,
                           {.width = 601, .height = 400, .labels = false});
  });
  window.settle();
  ASSERT_EQ(image->width, 601);
  EXPECT_EQ(color_at(*image, {300, 200 + 150}), ui::theme().wall);
  EXPECT_GT(color_at(*image, {300 + 135, 200 - 135}) >> 8U & 255U, 240);
  EXPECT_EQ(color_at(*image, {100, 100}), ui::theme().canvas);
}

TEST(Program, TakesAShotWithNoDisplayAndSaysWhyItCannotOpenAWindow) {
  const ScratchFolder folder;
  const std::string out = folder.path() / "shot.png";
  const auto start = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"env", "-u", "DISPLAY", "-u", "SDL_VIDEODRIVER", "-u", "WAYLAND_DISPLAY",
                                 "-u", "XDG_RUNTIME_DIR"});
    return Process(words);
  };
  EXPECT_EQ(
      start({PHASEBOX_PROGRAM, "shot", "spiral", "--until", "2", "--out", out, "--size", "800x450"}).wait(),
      0);
  EXPECT_EQ(base::read_file(out).substr(16, 8), std::string("\0\0\x03\x20\0\0\x01\xC2", 8));

  Process blind = start({PHASEBOX_PROGRAM});
  EXPECT_THAT(blind.read(), HasSubstr("no display"));
  EXPECT_EQ(blind.wait(), 1);

  use_virtual_display();
  Process old(
      {"env", "MESA_GL_VERSION_OVERRIDE=2.1", "XDG_CONFIG_HOME=" + folder.path().string(), PHASEBOX_PROGRAM});
  EXPECT_THAT(old.read(), HasSubstr("OpenGL 3.3"));
  EXPECT_EQ(old.wait(), 1);
}

}  // namespace
}  // namespace phasebox::test
