// What the scenes and the two lessons on constraints and cloth say.

#include <gtest/gtest.h>

#include <cmath>

#include "constraints/rigs.hpp"
#include "sim/open.hpp"

namespace phasebox::testing_support {
namespace {

/// One lane of a built-in scene, or of one of its slides, both counted from 1, run to a time.
struct Shown {
  Shown(const std::string& name, std::size_t slide, std::size_t number, double until) {
    const scene::Document document = sim::open_builtin(name);
    const scene::Scene& scene = document.scene();
    const scene::Slide shown = slide > 0 ? scene.slides.at(slide - 1) : scene::Slide{.lanes = scene.lanes};
    lane.emplace(elements::make_model(document.scene_with(shown.parameters)), shown.lanes.at(number - 1));
    while (lane->step(until)) drift = std::max(drift, lane->constraint_error().value_or(0));
    energy = lane->energy();
  }

  bool lost() const { return !lane->running() || energy.total > 100 * (std::abs(energy.initial) + 1); }

  std::optional<step::Lane> lane;
  double drift = 0;  ///< The worst on the way.
  step::Energy energy;
};

TEST(Scenes, ThePendulumKeepsItsLengthButOnlyRattleItsEnergy) {
  EXPECT_NEAR(Shown("pendulum", 0, 1, 8).energy.error(), 0, 1e-3);
  EXPECT_GT(Shown("pendulum", 0, 2, 8).energy.error(), 1);
  EXPECT_LT(Shown("pendulum", 0, 3, 8).energy.error(), -1);
}

TEST(Scenes, TheTwinsPartWithTheirEnergyKept) {
  const auto apart = [](double t) {
    const Shown one("double-pendulum", 0, 1, t);
    EXPECT_NEAR(one.energy.error(), 0, 1e-3);
    return glm::distance(one.lane->position(1), Shown("double-pendulum", 0, 2, t).lane->position(1));
  };
  EXPECT_LT(apart(4), 1e-3);
  EXPECT_GT(apart(16), 0.5);
}

TEST(Scenes, TheBeadDriftsUnlessItIsCured) {
  const Shown feedback("bead-on-wire", 0, 2, 20);
  EXPECT_GT(Shown("bead-on-wire", 0, 1, 20).drift, 10 * feedback.drift);
  EXPECT_GT(feedback.energy.error(), 1);
  EXPECT_GT(Shown("bead-on-wire", 0, 3, 2).drift, 0.05);
  EXPECT_LT(Shown("bead-on-wire", 0, 4, 20).drift, 1e-13);
}

TEST(Scenes, SmallStepsHoldTheRopeBetterThanSweeps) {
  EXPECT_GT(Shown("heavy-rope", 0, 1, 2).drift, 10 * Shown("heavy-rope", 0, 2, 2).drift);
}

TEST(Scenes, TheSlackRopeTakesTheSpeedAlongItAndXpbdMore) {
  // It leaves the circle at the height s = (v² - 2 g) / 3 g, and comes back to it where 32 g s³ (1 - s²)³ of
  // its energy is along the rope.
  const double s = (36 - 2 * 9.8) / (3 * 9.8);
  const Shown rk4("slack-rope", 0, 1, 2);
  EXPECT_NEAR(rk4.energy.dissipated, 32 * 9.8 * std::pow(s * (1 - s * s), 3), 0.01);
  EXPECT_NEAR(rk4.energy.error(), 0, 1e-4);
  EXPECT_LT(Shown("slack-rope", 0, 2, 0.4).energy.error(), -0.3);
  // XPBD's error is all from the way round. The snap adds nothing to it.
  EXPECT_NEAR(Shown("slack-rope", 0, 2, 1.5).energy.error(), Shown("slack-rope", 0, 2, 1.2).energy.error(),
              0.1);
}

TEST(Scenes, OnlyBorisKeepsTheChargesSpeed) {
  EXPECT_NEAR(Shown("magnetic-field", 0, 1, 300).energy.kinetic, 0.5, 1e-13);
  EXPECT_LT(Shown("magnetic-field", 0, 2, 300).energy.kinetic, 0.3);
  EXPECT_GT(Shown("magnetic-field", 0, 3, 300).energy.kinetic, 0.7);
}

TEST(Scenes, TheFlagStandsOutInTheWind) { EXPECT_GT(Shown("flag", 0, 1, 1.5).lane->position(24).x, 0.9); }

TEST(LessonOnRods, EachWayFailsAsItsSlideSays) {
  // At the bottom of the swing the pull is three times the weight.
  EXPECT_NEAR(Shown("lesson-rod", 1, 1, 4).drift, 3 * gravity / 300, 0.005);
  EXPECT_NEAR(Shown("lesson-rod", 1, 2, 4).drift, 3 * gravity / 3000, 0.0005);
  EXPECT_TRUE(Shown("lesson-rod", 1, 3, 4).lost());
  EXPECT_GT(Shown("lesson-rod", 2, 1, 10).drift, 0.2);
  EXPECT_LT(Shown("lesson-rod", 3, 2, 7).drift, Shown("lesson-rod", 3, 1, 7).drift / 10);
  EXPECT_TRUE(Shown("lesson-rod", 3, 3, 7).lost());
  EXPECT_LT(Shown("lesson-rod", 4, 1, 10).drift, 1e-14);
  EXPECT_GT(Shown("lesson-rod", 4, 1, 10).energy.error(), 5);
  EXPECT_NEAR(Shown("lesson-rod", 5, 1, 200).energy.error(), 0, 1);
  EXPECT_LT(Shown("lesson-rod", 5, 2, 200).energy.error(), -5);
}

TEST(LessonOnCloth, EachMethodDoesAsItsSlideSays) {
  EXPECT_FALSE(Shown("lesson-cloth", 1, 1, 1).lost());
  EXPECT_TRUE(Shown("lesson-cloth", 2, 1, 0.25).lost());
  EXPECT_LT(Shown("lesson-cloth", 2, 2, 1).energy.error(), 0);
  EXPECT_GT(Shown("lesson-cloth", 3, 2, 0.5).energy.kinetic,
            10 * Shown("lesson-cloth", 3, 1, 0.5).energy.kinetic);
  // What the springs hold in the first lane is their stretch.
  EXPECT_GT(Shown("lesson-cloth", 4, 1, 1).energy.potential,
            2 * Shown("lesson-cloth", 4, 2, 1).energy.potential);
}

}  // namespace
}  // namespace phasebox::testing_support
