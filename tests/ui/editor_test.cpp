// Edits, slides and curves, made with the mouse: each answers at once, and none is lost.

#include <gmock/gmock.h>

#include "base/number.hpp"
#include "sim/open.hpp"
#include "support/scratch_folder.hpp"
#include "ui/headless.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using testing::ElementsAre;

constexpr const char* falling_ball = R"(simulation = { dt = 0.01, methods = ["rk4"] }
parameters = { g = { value = 10, min = 1, max = 200 } }
world = { gravity = [0, "-g"] }
particle = [{ name = "ball", position = [0, 1] }]
view = { center = [0, 0], width = 6, height = 4 }
)";

constexpr const char* swing = R"(variable = [{ name = "q", value = 1, acceleration = "-q" }]
view = { center = [0, 0], width = 6, height = 6 }
)";

std::vector<std::string> methods_of(const std::vector<scene::Lane>& lanes) {
  std::vector<std::string> methods(lanes.size());
  std::ranges::transform(lanes, methods.begin(), &scene::Lane::method);
  return methods;
}

void add_method(Headless& window, const std::string& name) {
  window.click("Add method");
  window.click("Add method/" + name);
}

TEST(Editor, ANewWallRerunsAndSoDoesItsUndo) {
  const ScratchFolder folder;
  Headless window(folder.write("ball.toml", falling_ball));
  window.run_until(1);
  window.ws().viewer.tool = "Wall";
  window.drag(window.place({-1, -1, 0}), window.place({1, -1, 0}));
  // It falls 1.95 to the wall, and climbs from there at the speed that it had.
  const double hit = std::sqrt(2 * 1.95 / 10);
  EXPECT_EQ(window.frame().clock, 1);
  EXPECT_NEAR(window.frame().lanes[0].positions[0].y, 1 - 5 * std::pow(2 * hit - 1, 2), 1e-2);
  EXPECT_NEAR(window.ws().run.before()->lanes[0].positions[0].y, -4, 1e-5);
  window.perform("Undo");
  EXPECT_NEAR(window.frame().lanes[0].positions[0].y, -4, 1e-5);
}

TEST(Editor, ARightClickOnAWallOrABallAddsACaution) {
  const ScratchFolder folder;
  Headless window(
      folder.write("ball.toml", std::string(falling_ball) + "wall = [{ from = [2, 0], to = [-2, -2] }]"));
  window.click(window.place({-1, -1.5, 0}), ImGuiMouseButton_Right);
  window.click("Caution: ball comes within 0.2 of it");
  window.run_until(0.7);
  // The wall lies at y = -1 under the ball, and slopes by a half.
  const step::Event event = window.frame().lanes[0].trace.events.at(0);
  EXPECT_EQ(event.name, "near");
  EXPECT_NEAR(1 - 5 * event.t * event.t, -1 + (0.2 + 0.05) * std::sqrt(1.25), 0.025);
  window.click(window.place(window.frame().lanes[0].positions[0]), ImGuiMouseButton_Right);
  window.click("Caution: ball is highest or lowest");
  EXPECT_EQ(window.frame().scene->cautions.at(1).expression, "ball.vy");
}

TEST(Help, FindsAMethodAndShowsTheWayRound) {
  Headless window("spiral");
  window.perform("Find a command");
  window.fill("Command", "verlet");
  EXPECT_EQ(window.frame().lanes.back().settings.method, "verlet");
  window.perform("Tour");
  int stops = 0;
  for (; window.find("Tour/Next") != nullptr; ++stops) {
    window.click("Tour/Next");
    window.draw(2);
  }
  EXPECT_EQ(stops, 8);
}

TEST(Editor, NewWordsLeaveTheRunAlone) {
  Headless window("spiral");
  window.run_until(1);
  window.ws().editor.apply("Title",
                           [](scene::Draft& draft) { draft.set({"title"}, scene::Value::text("Mine")); });
  window.draw(2);
  EXPECT_EQ(window.ws().run.before(), nullptr);
}

TEST(Editor, ALabelledLaneKeepsItsNameAndItsLook) {
  Headless window("two-balls");
  const int first = window.frame().lanes[0].style;
  const int second = window.frame().lanes[1].style;
  window.click("Lane 1/Switch method");
  window.click("Lane 1/Runge–Kutta 4");
  EXPECT_EQ(window.frame().lanes[0].settings.label, "With the caution");
  EXPECT_EQ(window.frame().lanes[0].style, first);
  EXPECT_EQ(window.frame().lanes[1].style, second);
  window.perform("Remove the lane");
  EXPECT_EQ(window.frame().lanes[0].style, second);
}

TEST(Editor, ATypedEquationsCurveStaysInThePicture) {
  const ScratchFolder folder;
  Headless window(folder.write("growth.toml", R"toml(parameters = { K = 1 }
variable = [{ name = "y", value = 0.1, rate = "y*(1 - y/K)" }])toml"));
  window.run_until(20);
  for (const double capacity : {138.021, 2.0}) {
    window.fill("K value", base::format_number(capacity));
    const Rect picture = window.ws().viewer.cameras[0].area();
    EXPECT_TRUE(picture.contains(window.place({20, capacity, 0})));
    EXPECT_GT(window.place({0, 0, 0}).y - window.place({0, capacity, 0}).y, picture.size().y / 3);
  }
  EXPECT_EQ(setting_text(138.021), "138.021");
}

TEST(Slides, KeepTheMethodsAndPlotsThatWereChosenOnThem) {
  const ScratchFolder folder;
  const std::string path = folder.write("ball.toml", falling_ball);
  Headless window(path);
  window.perform("Add slide");
  add_method(window, "Forward Euler");
  window.fill("g value", "3");
  window.perform("Add slide");
  window.click("Slide/Done");
  add_method(window, "Backward Euler");
  window.ws().viewer.view.plots = {"ledger"};
  window.fill("g value", "5");  // With the panel closed, only tried out.
  window.perform("Previous slide");
  window.perform("Save");
  const scene::Scene saved = sim::open_scene(path).scene();
  EXPECT_THAT(methods_of(saved.lanes), ElementsAre("rk4"));
  EXPECT_THAT(methods_of(saved.slides.at(0).lanes), ElementsAre("rk4", "euler"));
  EXPECT_THAT(methods_of(saved.slides.at(1).lanes), ElementsAre("rk4", "euler", "backward-euler"));
  EXPECT_THAT(saved.slides[1].view.plots, ElementsAre("ledger"));
  EXPECT_EQ(saved.slides[0].parameters.at("g"), 3);
  EXPECT_EQ(saved.slides[1].parameters.at("g"), 3);
}

TEST(Slides, OneThatNamesAnotherSceneStartsFromItsSettings) {
  Headless window("spiral");
  window.perform("Add slide");
  window.fill("Slide/Scene", "flag");
  EXPECT_EQ(window.frame().setup.lanes, sim::open_builtin("flag").scene().lanes);
  EXPECT_TRUE(window.ws().viewer.view.orbit);
}

TEST(Slides, TakingALessonIsNoEdit) {
  const ScratchFolder folder;
  Headless window(folder.write("mine.toml", sim::open_builtin("lesson-euler").text()));
  for (int i = 0; i < 14; ++i) window.perform("Next slide");
  window.perform("Previous slide");
  EXPECT_FALSE(window.ws().editor.unsaved());
}

TEST(Curves, AreUndoneAskedAboutAndSaved) {
  const ScratchFolder folder;
  const std::string path = folder.write("swing.toml", swing);
  {
    Headless window(path);
    for (const double q : {2.0, -2.5}) window.click(window.place({q, 0, 0}));
    window.perform("Undo");
    window.perform("Quit");
    window.click("Save");
    EXPECT_TRUE(window.ws().files.closed());
  }
  Headless window(path);
  ASSERT_EQ(window.frame().setup.tracers.size(), 1);
  EXPECT_NEAR(window.frame().setup.tracers[0].x, 2, 0.02);
  EXPECT_FALSE(window.ws().editor.unsaved());
}

TEST(Files, ACrashLosesNoSliderEquationMethodOrWords) {
  const ScratchFolder folder;
  const std::string path = folder.write("ball.toml", falling_ball);
  {
    Headless window(path, {.folder = folder.path()});
    window.fill("g value", "138.021");
    window.perform("Equations");
    window.fill("Equation 1/Text", "q' = -k*");
    window.perform("Write a method");
    window.fill("Method lines", "x = x + oops\nv = v", false);
    window.perform("Add slide");
    window.fill("Slide/Text", "Half a sent", false);
  }
  Headless window("spiral", {.folder = folder.path()});
  window.click("Recover");
  window.draw(3);
  EXPECT_EQ(window.frame().scene->parameters.at(0).value, 138.021);
  EXPECT_EQ(window.ws().editor.slide, 0);
  EXPECT_EQ(window.ws().editor.scene().slides.at(0).text, "Half a sent");
  std::vector<std::string> typed;
  for (const Unfinished& draft : window.ws().parts.drafts)
    std::ranges::copy(draft.typed(), std::back_inserter(typed));
  EXPECT_THAT(typed, testing::IsSupersetOf({"q' = -k*", "x = x + oops\nv = v"}));
}

}  // namespace
}  // namespace phasebox::ui
