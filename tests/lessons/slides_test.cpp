// Every number and verdict that the slides of the three lessons state.

#include <gtest/gtest.h>

#include <cmath>

#include "elements/registry.hpp"
#include "sim/open.hpp"
#include "step/lane.hpp"

namespace phasebox {
namespace {

using Racer = std::unique_ptr<step::Lane>;

/// One lane of a slide, both counted from 1 as the window does.
Racer lane_of(const std::string& lesson, std::size_t slide, std::size_t lane = 1) {
  const scene::Document document = sim::open_builtin("lesson-" + lesson);
  const scene::Slide& shown = document.scene().slides.at(slide - 1);
  return std::make_unique<step::Lane>(elements::make_model(document.scene_with(shown.parameters)),
                                      shown.lanes.at(lane - 1));
}

Racer after_steps(Racer lane, int steps) {
  for (int i = 0; i < steps; ++i) lane->step();
  return lane;
}

Racer at_time(Racer lane, double t) {
  lane->run_until(t);
  return lane;
}

double gain(const Racer& lane) { return lane->energy().total / lane->energy().initial; }

TEST(LessonOnEuler, EachStepLandsOutside) {
  EXPECT_NEAR(gain(at_time(lane_of("euler", 1), 6.3)), 1, 1e-5);
  EXPECT_NEAR(glm::length(after_steps(lane_of("euler", 2), 1)->position(0)), std::sqrt(1.25), 1e-14);
  EXPECT_NEAR(gain(after_steps(lane_of("euler", 3), 126)), 3.5, 0.005);
}

TEST(LessonOnEuler, HalfTheStepGrowsHalfAsFast) {
  const auto rate = [](std::size_t lane) { return std::log(gain(at_time(lane_of("euler", 4, lane), 12.6))); };
  EXPECT_NEAR(rate(1) / rate(2), 2, 0.01);
  EXPECT_NEAR(rate(2) / rate(3), 2, 0.01);
}

TEST(LessonOnEuler, TheCures) {
  EXPECT_NEAR(gain(after_steps(lane_of("euler", 5, 2), 100)), std::pow(1.01, -100), 1e-9);
  Racer euler = at_time(lane_of("euler", 6, 1), 12.6);
  Racer midpoint = at_time(lane_of("euler", 6, 2), 12.6);
  EXPECT_EQ(midpoint->state().counts.evaluations, euler->state().counts.evaluations);
  EXPECT_NEAR(gain(midpoint), 1.026, 0.0005);
  EXPECT_NEAR(gain(at_time(lane_of("euler", 7, 2), 1000)), 1, 0.01);

  EXPECT_LT(gain(at_time(lane_of("euler", 8, 1), 14)), 0.4);
  EXPECT_NEAR(gain(at_time(lane_of("euler", 8, 2), 14)), 1, 0.01);
  EXPECT_GT(gain(at_time(lane_of("euler", 8, 3), 14)), 2.5);
}

TEST(LessonOnStiffness, OneStepMultipliesTheHeightAsStated) {
  const auto factor = [](std::size_t slide, std::size_t lane = 1) {
    return after_steps(lane_of("stiffness", slide, lane), 1)->position(0).y;
  };
  EXPECT_NEAR(factor(1), 0.8, 1e-12);
  EXPECT_NEAR(factor(2), -0.95, 1e-12);
  EXPECT_NEAR(factor(3), -1.05, 1e-12);
  const double z = -0.057 * 50;
  EXPECT_NEAR(factor(4), 1 + z + z * z / 2 + z * z * z / 6 + z * z * z * z / 24, 1e-12);
  EXPECT_GT(factor(4), 1);
  EXPECT_NEAR(factor(6), 1 / 13.5, 1e-9);
  EXPECT_NEAR(factor(7, 1), -49.0 / 51, 1e-9);
  EXPECT_NEAR(factor(7, 2), 1.0 / 101, 1e-9);
}

TEST(LessonOnStiffness, StabilitySetsTheAdaptiveStep) {
  const auto steps = [](std::size_t slide, std::size_t lane) {
    return static_cast<double>(at_time(lane_of("stiffness", slide, lane), 3)->state().counts.steps);
  };
  EXPECT_NEAR(3 / steps(5, 1) * 500, 3.3, 0.15);
  EXPECT_GT(steps(8, 1), 900);
  EXPECT_LT(steps(8, 2), 30);
}

bool bounces(std::size_t slide, std::size_t lane = 1) {
  return at_time(lane_of("wall", slide, lane), 1.3)->velocity(0).x < 0;
}

TEST(LessonOnWalls, WhoGoesThrough) {
  EXPECT_TRUE(bounces(1));
  EXPECT_FALSE(bounces(2));
  EXPECT_FALSE(bounces(3, 1));
  EXPECT_FALSE(bounces(3, 2));
  EXPECT_FALSE(bounces(4));
  EXPECT_TRUE(bounces(5));
  EXPECT_TRUE(bounces(6));
  EXPECT_FALSE(bounces(7, 1));
  EXPECT_TRUE(bounces(7, 2));
  EXPECT_TRUE(bounces(7, 3));
}

TEST(LessonOnWalls, PrecisionIsCheap) {
  Racer lane = at_time(lane_of("wall", 6), 1.3);
  EXPECT_LE(lane->state().counts.steps, 7 + 10);
  EXPECT_GE(lane->state().counts.rejected, 9);
  EXPECT_NEAR(lane->take_events().at(0).t, 2.863 / 4, 1e-4 / 4);
}

}  // namespace
}  // namespace phasebox
