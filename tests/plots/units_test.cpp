// Scenes from an atom to the solar system: their clocks, axes, speeds and first views.

#include "output/units.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/common.hpp>

#include "output/chart_files.hpp"
#include "plots/charts.hpp"
#include "plots/framing.hpp"
#include "plots/lanes.hpp"

namespace phasebox::plots {
namespace {

constexpr const char* earth_in_si = R"(
simulation = { dt = 3600, methods = ["verlet"] }
view.length_unit = "m"
world.attraction = 6.674e-11
particle = [{ mass = 1.989e30, fixed = true }, { mass = 5.97e24, position = [1.496e11, 0], velocity = [0, 29780] }]
)";

constexpr const char* electron_in_si = R"(
simulation = { dt = 1e-18, methods = ["verlet"] }
view.length_unit = "m"
particle = [{ mass = 9.109e-31, position = [5.292e-11, 0], velocity = [0, 2.188e6] }]
force = [{ value = ["-2.307e-28*x/(x^2 + y^2)^1.5", "-2.307e-28*y/(x^2 + y^2)^1.5"] }]
)";

/// The width and the height of the sane places of these frames.
Vec3 size_of(const std::vector<sim::Frame>& frames) {
  Vec3 low(HUGE_VAL);
  Vec3 high(-HUGE_VAL);
  for (const sim::Frame& frame : frames) {
    visit_sane_places(frame, [&](Vec3 place, double radius) {
      low = glm::min(low, place - radius);
      high = glm::max(high, place + radius);
    });
  }
  return high - low;
}

Vec3 first_view(const std::string& text) {
  const sim::Frame start = run_text(text, 0);
  return size_of(look_ahead(start, {.speed = suited_speed(start)}));
}

TEST(Units, NumbersAreWrittenPlainly) {
  EXPECT_EQ(output::plain_number(-0.25), "−0.25");
  EXPECT_EQ(output::plain_number(1.5e-8), "1.5×10⁻⁸");
  EXPECT_EQ(output::plain_number(9.99996e6), "10⁷");
  EXPECT_EQ(output::plain_number(86400, 3), "86400");
  EXPECT_EQ(output::plain_number(output::without_rounding(-5.5511e-16, 1)), "0");
  EXPECT_EQ(output::quantity_text(2.5e-9, "furlongs"), "2.5×10⁻⁹ furlongs");
}

TEST(Units, TheClockAndTheAxesSuitTheScene) {
  const sim::Frame earth = run_text(earth_in_si, 100 * 86400);
  EXPECT_EQ(clock_text(earth), "100.00 days");
  const output::Chart chart = run_chart("position", earth).value();
  EXPECT_THAT(output::chart_svg(chart),
              testing::AllOf(testing::HasSubstr("time (days)"), testing::HasSubstr(".x (au)")));
  EXPECT_THAT(output::chart_csv(chart), testing::StartsWith("series,time (s),p2.x (m)\n"));
  EXPECT_EQ(clock_text(run_text(electron_in_si, 1.5e-16)), "0.150 fs");
  EXPECT_EQ(clock_text(run_text(oscillator(""), 9.6)), "9.60 s");
  EXPECT_EQ(clock_text(run_text(oscillator("simulation = {dt = 1e-6, methods = ['dopri5']}"), 10)),
            "10.00 s");
  EXPECT_EQ(clock_text(run_text("simulation.dt = 500\nparticle = [{}]", 1e5)), "100000 s");
  EXPECT_EQ(clock_text(run_text(oscillator("view.time_unit = 'weeks'\nsimulation.dt = 1"), 3)), "3.00 weeks");
}

TEST(Units, AnOrbitOfAnySizeTakesSomeSecondsToWatch) {
  for (const auto& [text, period] : {std::pair(earth_in_si, 3.156e7), {electron_in_si, 1.52e-16}}) {
    const double seconds = period / suited_speed(run_text(text, 0));
    EXPECT_GT(seconds, 2);
    EXPECT_LT(seconds, 40);
  }
  for (const std::string& name : sim::builtin_scene_names()) {
    const scene::Document document = sim::open_builtin(name);
    if (document.scene().view.speed_chosen || name.starts_with("big")) continue;
    EXPECT_EQ(suited_speed(run_to(document, 0)), 1) << name;
  }
}

TEST(FirstView, HoldsAWholeOrbitOfAnySize) {
  EXPECT_NEAR(first_view(earth_in_si).y, 2 * 1.496e11, 0.05e11);
  EXPECT_NEAR(first_view(electron_in_si).y, 2 * 5.292e-11, 0.2e-11);
}

TEST(FirstView, HoldsBothWingsOfLorenzsAttractor) {
  const Vec3 size = first_view(R"(flow.velocity = ['10*(y - x)', 'x*(28 - z) - y', 'x*y - 8/3*z']
                                  particle = [{ position = [1, 1, 1] }])");
  EXPECT_NEAR(size.x, 38, 6);
  EXPECT_NEAR(size.z, 47, 3);
}

TEST(FirstView, HoldsOnlyTheStartOfAFall) {
  // In twenty seconds it would fall 2,000.
  EXPECT_LT(first_view("world.gravity = [0, -10]\nparticle = [{}]").y, 60);
}

TEST(Lanes, RunTogetherOnlyIfNoEyeCouldPartThem) {
  const sim::Frame frame =
      run_text(oscillator("simulation = { dt = 0.1, methods = ['rk4', 'gauss4', 'euler'] }"), 5);
  EXPECT_TRUE(run_together(frame, 0, 1, 0.01));
  EXPECT_FALSE(run_together(frame, 0, 2, 0.01));
}

TEST(Fit, StaysWithTheClothThatDidNotTear) {
  const sim::Frame frame = run_text(R"(simulation = { dt = 0.02, methods = ["euler", "backward-euler"] }
    world.gravity = [0, -9.8]
    grid = [{ name = "cloth", count = [5, 5], stiffness = 2000, pin = "corners" }])",
                                    1);
  ASSERT_EQ(frame.lanes[0].status, step::Status::ok);
  ASSERT_GT(frame.lanes[0].trace.samples.back().size, 1e3);
  EXPECT_LT(glm::length(size_of({frame})), 2);
}

}  // namespace
}  // namespace phasebox::plots
