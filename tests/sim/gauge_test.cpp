// Live numbers, and lectures that show other scenes.

#include "sim/gauge.hpp"

#include <gmock/gmock.h>

#include "sim/lecture.hpp"
#include "sim/open.hpp"
#include "sim/runner.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::sim {
namespace {

std::string filled(const std::string& scene, double t, std::string_view text) {
  const Setup setup(checked_document(scene, "test"));
  return with_live_numbers(text, frame_at(setup, t, std::chrono::minutes(1)));
}

constexpr const char* thrown = R"(
  lane = [{ method = "euler", dt = 0.5 }, { method = "taylor", dt = 0.25 }]
  world = { gravity = [0, -8] }
  particle = [{ name = "ball", velocity = [2, 0] }, { name = "other", position = [0, 1] }]
  caution = [{ name = "low", expr = "ball.y + 1e12", threshold = 0.125 }])";

TEST(Gauge, ReadsAnyLaneAtTheClockOrAtAStep) {
  // In the middle of Euler's third step. Its heights are 0, 0, -2, -6, and the true one is -4 t².
  EXPECT_EQ(filled(thrown, 1.25, "{=steps}, {=steps in lane 2}, {=h in lane 2}, {=t at step 2}"),
            "2, 5, 0.25, 1");
  EXPECT_EQ(filled(thrown, 1.25, "{=ball.y}, {=ball.y in lane 2}, {=ball.y at step 2}"), "−4, −6.25, −2");
  EXPECT_EQ(filled(thrown, 1.25, "{=other.y at step 4 in lane 2}, {=other.vy}, {=ball.vy at step 1}"),
            "−3, −10, −4");
  EXPECT_EQ(filled(thrown, 1.25, "{=energy0}, {=energy_error at step 1}, {=low.threshold}"), "10, 16, 0.125");
  EXPECT_EQ(filled(thrown, 1.25, "{=1/3}, {=1/3 to 2 digits}, {=12345.6}, {k}"), "0.3333, 0.33, 12,346, {k}");
}

TEST(Gauge, KnowsNothingAheadOfTheClock) {
  EXPECT_EQ(filled(thrown, 1.25, "{=ball.y at step 3}"), "–");
  EXPECT_EQ(filled(thrown, 0, "{=ball.x at step 0} {=ball.x at step 1} {=steps}"), "0 – 0");
}

TEST(Gauge, NeverMistakesOneStepForAnotherInAThinnedTrace) {
  const std::string scene =
      "simulation = { methods = [\"euler\"], dt = 1 }\nparticle = [{ velocity = [1, 0] }]";
  EXPECT_EQ(filled(scene, 30'000, "{=p1.x at step 29999} {=p1.x at step 0}"), "29,999 0");
  // Thinning keeps at most one of two neighbours.
  EXPECT_THAT(filled(scene, 30'000, "{=p1.x at step 4096} {=p1.x at step 4097}"),
              testing::AnyOf("4,096 –", "– 4,097", "– –"));
}

TEST(Gauge, TheAuthorsNameWins) {
  EXPECT_EQ(filled("parameters = { h = 7, threshold = 3 }\nvariable = [{ name = \"steps\", value = 9 }]", 1,
                   "{=h} {=steps} {=threshold} {=dt}"),
            "7 9 3 0.01");
}

TEST(Lecture, ASlideSpeaksOfTheSceneThatItNames) {
  const ScratchFolder folder;
  folder.write("thrown.toml", thrown);
  const scene::Document lecture = open_scene(folder.write("talk.toml", R"(
    [[slide]]
    scene = "thrown.toml"
    text = "{=ball.y}"
    dt = 0.1
    [[slide.drawing]]
    points = ["ball"]
    [[slide]]
    scene = "spiral"
    parameters = { k = 4 })"));
  check_lecture(lecture);
  const scene::Slide first = guest_of(lecture, 0).scene().slides.at(0);
  EXPECT_EQ(first.lanes.at(1).method, "taylor");
  EXPECT_EQ(first.lanes.at(1).dt, 0.1);
  EXPECT_EQ(first.view.drawings.at(0).points.at(0).particle, "ball");
  EXPECT_EQ(guest_of(lecture, 1).scene().slides.at(0).parameters.at("k"), 4);

  std::filesystem::remove(folder.path() / "thrown.toml");
  EXPECT_THAT([&] { check_lecture(lecture); },
              testing::ThrowsMessage<scene::Error>(testing::HasSubstr("talk.toml:2: slide 1 cannot show")));
}

TEST(Lecture, EachLessonEndsWithTheNextInTheGallery) {
  const std::vector<scene::Document> course = builtin_course();
  EXPECT_EQ(course.front().file(), "lesson-euler");
  for (std::size_t i = 0; course.at(i).scene().topic == "Lessons"; ++i) {
    if (course[i + 1].scene().topic == "Lessons") {
      EXPECT_EQ(course[i].scene().next, course[i + 1].file());
    }
    EXPECT_NE(course[i].scene().next, "");
    check_lecture(course[i]);
  }
}

}  // namespace
}  // namespace phasebox::sim
