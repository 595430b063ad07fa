// The parts of the window that need no window.

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>

#include "sim/open.hpp"
#include "sim/sandbox.hpp"
#include "ui/camera.hpp"
#include "ui/lanes.hpp"
#include "ui/plots/charts.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

sim::Frame frame_at(const scene::Document& document, double t, const sim::Watch& watch = {}) {
  sim::Sandbox sandbox{sim::Setup(document)};
  sandbox.watch(watch);
  sandbox.advance(t);
  return sandbox.frame();
}

output::Chart chart_of(const std::string& scene, const char* plot, double t, const sim::Watch& watch = {}) {
  return run_chart(plot, frame_at(sim::open_builtin(scene), t, watch), {}).value();
}

TEST(Camera, MapsBothWaysFlatAndTurned) {
  const Camera flat({.center = Vec3(1, 2, 0), .width = 8}, {{100, 50}, {900, 450}});
  EXPECT_EQ(flat.to_screen({2, 3, 7}), glm::vec2(600, 150));
  const Camera turned({.width = 8, .orbit = true, .yaw = 90, .pitch = 0, .perspective = false},
                      {{0, 0}, {800, 400}});
  EXPECT_LT(glm::distance(turned.to_screen({5, 1, -2}), {600, 100}), 1e-3);
  EXPECT_LT(glm::distance(turned.to_world({600, 100}, {5, 0, 0}), {5, 1, -2}), 1e-9);
  EXPECT_LT(glm::distance(glm::vec2(turned.matrix() * glm::vec4(5, 1, -2, 1)), {600, 100}), 1e-3);
}

TEST(Camera, PerspectiveKeepsTheCentresScaleAndFollowsSimilarTriangles) {
  const Camera camera({.center = Vec3(0, 0, 1), .width = 8, .orbit = true, .yaw = 0, .pitch = 0},
                      {{0, 0}, {800, 400}});
  EXPECT_LT(glm::distance(camera.to_screen({1, 1, 1}), {500, 100}), 1e-3);
  // The picture is 4 units high, so the eye is 10.4 in front of the centre. Half way there, all is doubled.
  const Vec3 close(1, 0.5, 1 + 5.2);
  EXPECT_LT(glm::distance(camera.to_screen(close), {600, 100}), 1e-3);
  EXPECT_LT(glm::distance(camera.to_world({600, 100}, {0, 0, close.z}), close), 1e-9);
  const glm::vec4 seen = camera.matrix() * glm::vec4(close, 1);
  EXPECT_LT(glm::distance(glm::vec2(seen) / seen.w, {600, 100}), 1e-3);
  EXPECT_FALSE(camera.faces({0, 0, 12}));
}

TEST(Charts, EnergyStopsAtTheClockAndTurnsLogarithmicInABlowUp) {
  const output::Chart early = chart_of("spiral", "energy", 1.05);
  EXPECT_FALSE(early.y.logarithmic);
  EXPECT_EQ(early.series[0].label, "Forward Euler");
  EXPECT_NEAR(early.series[0].x.back(), 1, 1e-12);
  EXPECT_NEAR(early.series[0].y.back(), std::pow(1.01, 10), 1e-12);
  const output::Chart late = chart_of("spiral", "energy", 300.05);
  ASSERT_TRUE(late.y.logarithmic);
  EXPECT_LT(late.y.range->min, 1);
  EXPECT_GT(late.y.range->min, 1e-4);
  EXPECT_GT(late.y.range->max, std::pow(1.01, 3000));
}

TEST(Charts, TheLedgersLayersAddUpToTheStartingEnergy) {
  sim::Setup setup(sim::open_builtin("spiral"));
  setup.parameters["drag"] = 0.3;
  sim::Sandbox sandbox(setup);
  sandbox.advance(5);
  const output::Chart chart = run_chart("ledger", sandbox.frame(), {}).value();
  ASSERT_EQ(chart.series.size(), 4);
  double sum = 0;
  for (const output::Series& layer : chart.series) sum += layer.y.back() - layer.base.back();
  EXPECT_NEAR(sum, 1, 1e-12);
  EXPECT_LT(chart.series.back().y.back(), -0.1);  // Euler made energy.
}

TEST(Charts, ErrorAccelerationAndJerkAreTheKnownOnes) {
  EXPECT_NEAR(chart_of("projectile", "error", 2.01, {.reference = true}).series[0].y.back(), 9.8 * 0.2, 1e-9);
  EXPECT_EQ(chart_of("projectile", "acceleration", 1).y.label, "ball.ay");
  const output::Series jerk = chart_of("cliff", "jerk", 2).series[0];
  ASSERT_EQ(jerk.y.size(), 5);
  EXPECT_EQ(jerk.y[2], 0);
  EXPECT_NEAR(jerk.y[3], -9.8 / 0.5, 1e-12);
}

TEST(Charts, StepSizesShowTheRejectedTrialsAndCautionsTheirBand) {
  const output::Chart steps = chart_of("two-walls", "step-size", 7.25);
  EXPECT_EQ(steps.series.at(1).y, (std::vector{1.0, 0.5}));  // From 950 to 1080 and to 1015.
  EXPECT_EQ(steps.series[0].y.back(), 0.25);
  const output::Chart caution = chart_of("two-walls", "cautions", 3);
  EXPECT_EQ(caution.series[0].y.back(), 1000 - 40 - 3 * 130);
  EXPECT_EQ(caution.bands.at(0).range.max, 2);
}

TEST(Lanes, NamesTellNamesakesApartAndKeepAMystery) {
  const sim::Frame frame = frame_at(sim::checked_document(R"(
particle = [{}]
lane = [{ method = "euler", dt = 0.5 }, { method = "euler" }, { method = "rk4", mystery = true }])",
                                                          ""),
                                    0);
  EXPECT_EQ(lane_name(frame, 0), "Forward Euler, dt 0.5");
  EXPECT_EQ(lane_name(frame, 1), "Forward Euler, dt 0.01");
  EXPECT_EQ(lane_name(frame, 2), "Mystery C");
}

TEST(Fields, ReadNumbersAsPeopleTypeThem) {
  EXPECT_EQ(parse_number("0,5"), 0.5);
  EXPECT_EQ(parse_number("1/60"), 1.0 / 60);
  for (const char* text : {"1/0", "", "1/", "one"}) EXPECT_EQ(parse_number(text), std::nullopt) << text;
}

}  // namespace
}  // namespace phasebox::ui
