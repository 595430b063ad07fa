// A force along a vector's direction holds the motion at the point where that vector vanishes.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using testing_support::Ran;

/// `along` is one part of the friction, with {0} for the velocity's part.
std::string puck(std::string_view along, std::string_view velocity, std::string_view push_x = "0",
                 std::string_view push_y = "0") {
  return fmt::format(
      "simulation = {{switches = true}}\nparticle = [{{velocity = {}}}]\nforce = [{{value = ['{} + ({})', "
      "'{} + ({})']}}]",
      velocity, push_x, fmt::format(fmt::runtime(along), "vx"), push_y,
      fmt::format(fmt::runtime(along), "vy"));
}

constexpr std::string_view friction = "-2*{0}/hypot(vx, vy)";

TEST(Point, APuckStopsAndStaysHoweverItsFrictionIsWritten) {
  // From a speed of 5 it goes 25/4.
  for (const std::string_view along : {friction,
                                       {"-2/sqrt(vx^2 + vy^2)*{0}"},
                                       {"-{0}/(0.5*(vx*vx + vy*vy)^0.5)"},
                                       {"hypot(vx, vy) > 0 ? -2*{0}/hypot(vx, vy) : 0"},
                                       {"hypot(vx, vy) == 0 ? 0 : -2*{0}/hypot(vx, vy)"}}) {
    for (const auto& [method, error] : {std::pair("dopri5", 1e-9),
                                        {"bs3", 1e-9},
                                        {"radau5", 1e-9},
                                        {"rk4", 1e-9},
                                        {"backward-euler", 0.03}}) {
      Ran run(puck(along, "[3, 4]"), 4, method);
      EXPECT_NEAR(glm::distance(run.x(), Vec3(3.75, 5, 0)), 0, error)
          << along << method << run.state().message;
      EXPECT_EQ(run.v(), Vec3(0)) << along << method;
      EXPECT_LT(run.trials(), 500U) << along << method;
      EXPECT_EQ(run.lane.sticking(run.state()).empty(), false) << along << method;
    }
  }
}

TEST(Point, APuckThrownAcrossASlopeCurvesToRest) {
  // With friction m and slope g it stops m v²/(4 m² - g²) × 2 across, and g v²/(4 (m² - g²)) down.
  for (const double g : {0.5, 1.0, 1.9}) {
    for (const char* method : {"dopri5", "radau5", "rk4"}) {
      Ran run(puck(friction, "[1, 0]", "0", fmt::format("{}", -g)), 8, method);
      EXPECT_NEAR(run.x().x, 4 / (16 - g * g), 1e-5) << g << method;
      EXPECT_NEAR(run.x().y, -g / (4 * (4 - g * g)), 1e-5) << g << method;
      EXPECT_NEAR(glm::length(run.v()), 0, 1e-15) << g << method;
      EXPECT_LT(run.trials(), 3000U) << g << method;
    }
  }
}

TEST(Point, ItIsTheWholePushThatMustExceedFriction) {
  // The push is t along (0.6, 0.8). It slips at t = 2, while each part alone is still below 2.
  for (const char* method : {"dopri5", "radau5", "rk4"}) {
    Ran run(puck(friction, "[0, 0]", "0.6*t", "0.8*t"), 1.99, method);
    EXPECT_NEAR(glm::length(run.x()), 0, 1e-15) << method;
    run.go_to(3);
    EXPECT_NEAR(glm::distance(run.v(), Vec3(0.3, 0.4, 0)), 0, 1e-5) << method << run.state().message;
  }
}

TEST(Point, APuckThatFrictionCannotHoldComesBackDown) {
  // It slows at 5 and stops 0.1 up at t = 0.2. Then it speeds up at 1.
  for (const char* method : {"dopri5", "radau5"}) {
    Ran run(puck(friction, "[0, 1]", "0", "-3"), 1.2, method);
    EXPECT_NEAR(run.x().y, 0.1 - 0.5, 1e-5) << method << run.state().message;
  }
}

TEST(Point, ADogCatchesTheHareAndStaysWithIt) {
  // At twice the speed, and from 1 to the side, that takes 2/3.
  for (const char* method : {"dopri5", "bs3", "radau5"}) {
    Ran run(
        "variable = [{name = 'p', value = 1, rate = '-2*p/hypot(p, q - t)'}, {name = 'q', rate = '2*(t "
        "- "
        "q)/hypot(p, q - t)'}]",
        0.666, method);
    EXPECT_TRUE(run.state().holds.empty()) << method;
    run.go_to(0.667);
    EXPECT_FALSE(run.state().holds.empty()) << method;
    run.go_to(100);
    EXPECT_NEAR(run.state().variables[1], 100, 1e-9) << method;
    EXPECT_LT(run.trials(), 1000U) << method;
  }
}

TEST(Point, TwoPlatesThatRubEndAtOneVelocity) {
  Ran run(R"(particle = [{name = 'a', velocity = [3, 6]}, {name = 'b', mass = 2}]
force = [{on = 'a', value = ['(b.vx - vx)/hypot(vx - b.vx, vy - b.vy)', '(b.vy - vy)/hypot(vx - b.vx, vy - b.vy)']},
         {on = 'b', value = ['(a.vx - vx)/hypot(a.vx - vx, a.vy - vy)', '(a.vy - vy)/hypot(a.vx - vx, a.vy - vy)']}])",
          20, "dopri5");
  for (const std::size_t i : {0U, 1U}) EXPECT_NEAR(glm::distance(run.v(i), Vec3(1, 2, 0)), 0, 1e-9);
}

TEST(Point, TheDirectionOfAPlanetsPlaceIsNoSwitch) {
  Ran run(
      "particle = [{position = [1, 0], velocity = [0, 1]}]\nforce = [{value = ['-x/hypot(x, y)/(x^2 + y^2)', "
      "'-y/hypot(x, y)/(x^2 + y^2)']}]",
      1, "dopri5");
  EXPECT_FALSE(run.lane.has_switches());
}

TEST(Point, FourBugsThatChaseEachOtherMeetInTheMiddle) {
  std::string chases;
  for (std::size_t k = 0; k < 4; ++k) {
    for (const char part : {'p', 'q'}) {
      chases += fmt::format(
          "{{name = '{0}{1}', value = {3}, rate = '({0}{2} - {0}{1})/hypot(p{2} - p{1}, q{2} - q{1})'}},",
          part, k, (k + 1) % 4, int(part == 'p' ? k == 1 || k == 2 : k >= 2));
    }
  }
  for (const char* method : {"dopri5", "radau5"}) {
    const Ran run("variable = [" + chases + "]", 3, method);
    EXPECT_EQ(run.state().t, 3) << method << run.state().message;
    EXPECT_THAT(run.state().variables, testing::Each(testing::DoubleNear(0.5, 1e-5))) << method;
  }
}

TEST(Point, APuckOnARodStops) {
  // It goes 1 round its circle.
  for (const char* method : {"dopri5", "radau5", "rk4"}) {
    Ran run(puck(friction, "[0, 2]") + "\nrod = [{from = [-1, 0], to = 'p1'}]", 3, method);
    EXPECT_NEAR(glm::distance(run.x(), Vec3(std::cos(1) - 1, std::sin(1), 0)), 0, 1e-5) << method;
    EXPECT_LT(run.trials(), 1000U) << method;
  }
}

TEST(Point, AVectorMayHaveThreePartsOfWhichOneNeverMoves) {
  for (const char* method : {"dopri5", "radau5"}) {
    Ran run(puck("-2*{0}/hypot(vx, vy, vz)", "[3, 4]"), 4, method);
    EXPECT_NEAR(glm::distance(run.x(), Vec3(3.75, 5, 0)), 0, 1e-8) << method;
    EXPECT_LT(run.trials(), 500U) << method;
  }
}

}  // namespace
}  // namespace phasebox::step
