// What the scenes and the slides put on the screen: their live numbers and their drawings.

#include <gmock/gmock.h>

#include <cmath>

#include "scene/markup.hpp"
#include "sim/gauge.hpp"
#include "sim/lecture.hpp"
#include "sim/open.hpp"
#include "sim/runner.hpp"

namespace phasebox::sim {
namespace {

using testing::HasSubstr;

/// A built-in scene, or one of its slides counted from 1, where it comes to rest.
class Shown {
 public:
  explicit Shown(const std::string& name, std::size_t number = 0, std::optional<double> until = {})
      : document_(open_builtin(name)),
        slide(number > 0 ? document_.scene().slides.at(number - 1)
                         : scene::Slide{.view = document_.scene().view}),
        frame(
            frame_at(number > 0 ? setup_for(document_, slide) : Setup(document_),
                     until.value_or(slide.pause_at > 0.0 ? *slide.pause_at : slide.view.pause_at.value_or(2)),
                     std::chrono::minutes(1))) {}

  std::string words(std::string_view text) const {
    return scene::without_markup(with_live_numbers(text, frame));
  }

  double value(const std::string& text, const scene::Moment& moment = {}) const {
    return Gauge(frame, text)(reading_at(frame, moment));
  }

  /// Where a drawing has one of its points, if that is given by expressions.
  Vec3 point(std::size_t drawing, std::size_t which, const scene::Moment& moment) const {
    const auto& position = slide.view.drawings.at(drawing).points.at(which).position;
    return {value(position[0], moment), value(position[1], moment), 0};
  }

 private:
  scene::Document document_;

 public:
  scene::Slide slide;
  Frame frame;
};

TEST(Pictures, AnAnswerStatesWhatTheRunShows) {
  const auto answer = [](const char* lesson, std::size_t number) {
    const Shown shown(lesson, number);
    return shown.words(shown.slide.answer);
  };
  // 1.01^126, 1.0025^252 and 1.000625^504; 1.01^-140; and 1.0004^63.
  EXPECT_THAT(answer("lesson-euler", 4), HasSubstr("3.5, 1.88 and 1.37 times"));
  EXPECT_THAT(answer("lesson-euler", 5), HasSubstr("24.8 %"));
  EXPECT_THAT(answer("lesson-euler", 6), HasSubstr("gained 2.6 %, where Euler has gained 250 %"));
  EXPECT_THAT(answer("lesson-stiffness", 2), HasSubstr("−0.95"));
  EXPECT_THAT(answer("lesson-stiffness", 7), HasSubstr("−0.96"));
}

TEST(Pictures, OneStepOfEulerIsOneStepWithItsTriangle) {
  const Shown shown("lesson-euler", 2);
  EXPECT_EQ(shown.value("steps"), 1);
  EXPECT_EQ(shown.slide.ask_at, 0);
  EXPECT_EQ(shown.words(shown.slide.view.drawings.back().text), "radius 1.118");
  EXPECT_EQ(shown.slide.view.drawings.at(2).points.size(), 3U);
}

TEST(Pictures, TheLastStiffnessSlideHasATickForEveryStep) {
  const Shown shown("lesson-stiffness", 8);
  EXPECT_GT(readings_of_steps(shown.frame, 0).size(), 900U);
  EXPECT_LT(readings_of_steps(shown.frame, 1).size(), 30U);
  EXPECT_EQ(std::ranges::count(shown.slide.view.drawings, true, &scene::Drawing::each_step), 2);
}

TEST(Pictures, AThresholdSixHundredTimesTighterCostsAFewDozenTrials) {
  const Shown tight("lesson-wall", 6);
  EXPECT_THAT(*tight.slide.sliders, testing::Contains("threshold"));
  EXPECT_EQ(tight.value("threshold"), 1e-4);
  EXPECT_EQ(Shown("lesson-wall", 6, tight.slide.ask_at).value("rejected"), 0);
  EXPECT_THAT(tight.value("rejected") - Shown("lesson-wall", 5).value("rejected"),
              testing::AllOf(testing::Ge(20), testing::Le(72)));
}

TEST(Pictures, TheMidpointsArrowIsHalfOfTheStepThatItTakes) {
  const Shown shown("midpoint");
  EXPECT_LT(glm::distance(shown.point(2, 0, {.step = 0}), Vec3(0.2, 1, 0)), 1e-15);
  for (const std::size_t step : {0U, 1U, 2U}) {
    const Vec3 arrow = shown.point(2, 1, {step}) - shown.point(2, 0, {step});
    const Vec3 taken = position_at(shown.frame, reading_at(shown.frame, {step + 1}), 0) -
                       position_at(shown.frame, reading_at(shown.frame, {step}), 0);
    EXPECT_LT(glm::distance(2.0 * arrow, taken), 1e-14);
  }
}

TEST(Pictures, TheBeadIsOnTheHillsAfterEveryStep) {
  const Shown shown("linearized-fails");
  Gauge above(shown.frame, "bead.y - k*(1 - cos(bead.x))/5");
  for (const std::size_t lane : {0U, 1U}) {
    for (const Reading& step : readings_of_steps(shown.frame, lane)) EXPECT_NEAR(above(step), 0, 1e-12);
  }
}

TEST(Pictures, ALaneWithoutTheCautionShowsTheMiss) {
  const Shown roots("two-roots");
  EXPECT_EQ(roots.value("events"), 2);
  for (const std::size_t step : {2U, 3U}) EXPECT_NEAR(roots.value("ball.y", {step, 1}), 4.8, 1e-12);

  // After three steps of 0.48 the centres are 0.24 apart in x, and 0.6 in y.
  EXPECT_NEAR(Shown("two-balls").value("gap", {3, 1}), std::hypot(0.24, 0.6) - 1, 1e-12);

  const Shown fuel("fuel");
  EXPECT_NEAR(fuel.value("empty", {.lane = 0}), 0, 0.01);
  EXPECT_NEAR(fuel.value("empty", {.lane = 1}), 10 - 4 * 3, 1e-12);
}

TEST(Pictures, OrbitsShowOneLapOrTheirDecay) {
  const Shown lap("adaptive-orbit");
  EXPECT_NEAR(lap.frame.clock, 2 * std::acos(-1.0), 0.01);
  EXPECT_LT(lap.value("evaluations", {.lane = 0}), lap.value("evaluations", {.lane = 1}));

  const Shown old("long-orbit");
  EXPECT_LT(old.value("-1/energy", {.lane = 0}), 1.8);
  for (const std::size_t lane : {1U, 2U}) EXPECT_NEAR(old.value("-1/energy", {.lane = lane}), 2, 0.02);
}

TEST(Pictures, JerksLanesMissByDifferentAmounts) {
  const Shown shown("jerk");
  const std::string miss = "car.y - j*t*(t - 2)*(t - 4)/6";
  EXPECT_EQ(shown.slide.view.plots.at(0), "Miss in height");
  EXPECT_LT(shown.value(miss, {.lane = 0}), -1);
  EXPECT_NEAR(shown.value(miss, {.lane = 1}), 1.0 / 6, 1e-12);
  EXPECT_NEAR(shown.value(miss, {.lane = 2}), 0, 1e-12);
}

TEST(Pictures, NoWordsOfABuiltInSceneHaveAMarkLeftOpen) {
  for (const scene::Document& document : builtin_course()) {
    std::vector<std::string> all{document.scene().about, document.scene().try_this};
    for (const scene::Slide& slide : document.scene().slides) {
      all.insert(all.end(), {slide.text, slide.question, slide.answer});
      all.insert(all.end(), slide.choices.begin(), slide.choices.end());
    }
    for (const std::string& words : all) {
      EXPECT_EQ(scene::without_markup(words).find_first_of("$`\\"), std::string::npos)
          << document.file() << ": " << words;
    }
  }
}

}  // namespace
}  // namespace phasebox::sim
