// Questions, drawings and lectures of several scenes, in the real window.

#include <gmock/gmock.h>

#include "sim/open.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

constexpr const char* quiz = R"(next = "projectile"
simulation = { methods = ["symplectic-euler"], dt = 0.1 }
particle = [{ name = "bob", position = [1, 0] }]
spring = [{ from = "bob", to = [0, 0], stiffness = 1, rest_length = 0 }]
view = { plots = ["energy", "stability"] }

[[slide]]
text = "So far **{=steps}** steps of $h^2$."
question = "Which?"
choices = ["This [one]", "That"]
correct = 2
answer = "Because."
ask_at = 0.3
pause_at = 0.5
drawing = [{ points = ["bob"], text = "Secret", answer = true }]

[[slide]]
scene = "to-neptune"
text = "k is {=k}"
parameters = { k = 3 }
)";

TEST(Question, WaitsAndGivesNothingAwayUntilAChoiceIsClicked) {
  const WorkingFolder folder;
  Driver driver(folder.write("quiz.toml", quiz));
  driver.keys("Next");
  driver.until([&] { return !driver.ws().run.playing(); });
  driver.settle();
  const std::string foretelling = driver.frame().lanes[0].method->expect;
  EXPECT_TRUE(driver.shows("So far 3 steps of h²."));
  EXPECT_FALSE(driver.shows("Because"));
  EXPECT_FALSE(driver.shows(foretelling));
  EXPECT_TRUE(driver.shows("Shown with the answer"));
  EXPECT_THAT(driver.ws().viewer.view.drawings, testing::IsEmpty());

  driver.click("Choice A");
  driver.until([&] { return !driver.ws().run.playing(); });
  driver.settle();
  EXPECT_TRUE(driver.shows("So far 5 steps"));
  EXPECT_TRUE(driver.shows("Because"));
  EXPECT_FALSE(driver.shows("Shown with the answer"));
  EXPECT_EQ(driver.ws().viewer.view.drawings.size(), 1U);
}

TEST(Lecture, ShowsAnotherSceneAndEndsWithTheNext) {
  const WorkingFolder folder;
  const std::string path = folder.write("quiz.toml", quiz);
  Driver driver(path);
  driver.keys("Next Next Next space");
  EXPECT_EQ(driver.ws().run.scene().title, "Off to Neptune");
  EXPECT_TRUE(driver.shows("k is 3"));

  driver.command("Edit slide");
  driver.fill("Slide/Title", "A visit");
  driver.keys("ctrl+s");
  const scene::Scene saved = sim::open_scene(path).scene();
  EXPECT_EQ(saved.slides.at(1).title, "A visit");
  EXPECT_EQ(saved.particles.at(0).name, "bob");
  EXPECT_EQ(driver.ws().run.scene().title, "Off to Neptune");

  driver.click("Slide/Done");
  driver.click("Next lesson");
  EXPECT_EQ(driver.ws().editor.document.document().file(), "projectile");
}

TEST(SlideEditor, AddsChoicesAndDrawingsAndLeavesTheRunAlone) {
  Driver driver("spiral");
  driver.play_until(0.5);
  driver.command("Add slide");
  driver.fill("Slide/Choices", "In [0, 1]", false);
  driver.keys("Return");
  driver.type("Out");
  driver.fill("Slide/Right choice", "2");
  driver.click("Slide/Drawing/Add drawing");
  driver.click("Slide/Drawing/span");
  driver.fill("Slide/Drawing/Points", "bob at step 0", false);
  driver.keys("Return");
  driver.type("bob.x, 0");
  driver.fill("Slide/Drawing/Words", "{=steps}");

  const scene::Slide& slide = driver.ws().editor.document.document().scene().slides.at(0);
  EXPECT_THAT(slide.choices, testing::ElementsAre("In [0, 1]", "Out"));
  EXPECT_EQ(slide.correct, 1U);
  EXPECT_EQ(driver.ws().viewer.view.drawings.at(0).points.at(0).moment.step, 0U);
  EXPECT_EQ(driver.ws().viewer.view.drawings.at(0).text, "{=steps}");
  EXPECT_FALSE(driver.ws().run.playing());
  EXPECT_EQ(driver.frame().clock, 0.5);
  EXPECT_THAT(driver.frame().marks, testing::IsEmpty());
}

TEST(Gallery, SaysWhenNothingIsFoundAndForgetsTheSearch) {
  Driver driver("spiral");
  driver.keys("shift+c ctrl+g");
  driver.type("zzz");
  EXPECT_TRUE(driver.shows("Nothing found"));
  driver.keys("Escape");
  if (driver.has("Gallery/Search")) driver.keys("Escape");
  driver.keys("ctrl+g");
  EXPECT_FALSE(driver.shows("Nothing found"));
  driver.keys("Return");
  EXPECT_TRUE(driver.has("Start the lesson"));
}

TEST(Opening, ASceneThatPausesAtZeroWaits) {
  const WorkingFolder folder;
  const std::string file = folder.write("waits.toml", "[[particle]]\n[view]\npause_at = 0\n");
  Driver driver(file, {.playing = true});
  EXPECT_FALSE(driver.ws().run.playing());
  driver.drop(file);
  EXPECT_FALSE(driver.ws().run.playing());
  EXPECT_EQ(driver.frame().clock, 0);
  driver.play_until(0.1);
}

TEST(SlideEditor, DoneKeepsASliderThatWasMovedMeanwhile) {
  Driver driver("spiral");

  driver.command("Add slide");

  driver.fill("Stiffness k value", "3");

  driver.click("Slide/Done");
  EXPECT_EQ(driver.ws().editor.scene().slides.at(0).parameters.at("k"), 3);
}

}  // namespace
}  // namespace phasebox::test
