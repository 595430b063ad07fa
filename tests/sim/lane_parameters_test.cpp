// Lanes with parameters of their own, curves on a phase plane, and the command that reverses time.

#include <gmock/gmock.h>

#include <cmath>

#include "sim/open.hpp"
#include "sim/sandbox.hpp"

namespace phasebox::sim {
namespace {

const char* const two_springs = R"toml(
parameters = { k = 1, omega = "sqrt(k)", size = 1 }
simulation = { dt = "0.01/omega" }
lane = [{}, { parameters = { k = 4 } }]
variable = [{ name = "q", velocity = "size*omega", acceleration = "-k*q" }])toml";

sim::Setup setup_from(const std::string& text) { return sim::Setup(checked_document(text, "test.toml")); }

TEST(LaneParameters, StartingValuesAndSettingsFollowThem) {
  Sandbox sandbox(
      make_setup(checked_document(two_springs, "test.toml"), {.parameters = {{"size", 3}, {"k", 9}}}));
  sandbox.finish(1);
  EXPECT_NEAR(sandbox.lane(0).state().variables[0], 3 * std::sin(3), 1e-8);
  EXPECT_NEAR(sandbox.lane(1).state().variables[0], 3 * std::sin(2), 1e-8);
  EXPECT_EQ(sandbox.lane(1).settings().dt, 0.005);
}

TEST(LaneParameters, EachLaneIsJudgedByAReferenceThatHasThem) {
  Sandbox sandbox(setup_from(two_springs));
  sandbox.watch({.reference = true});
  sandbox.advance(1);
  sandbox.apply(SetParameter{"k", 2});
  sandbox.advance(3);
  sandbox.seek(2);
  const Frame frame = sandbox.frame();
  EXPECT_NEAR(frame.lanes[1].variables[0], std::sin(4), 1e-8);
  for (const LaneFrame& lane : frame.lanes) EXPECT_LT(lane.trace.samples.back().error, 1e-8);
  ASSERT_EQ(frame.other_references.size(), 1U);
  EXPECT_NEAR(frame.other_references[0].markers[0].x, std::sin(4), 1e-6);
}

TEST(LaneParameters, ValuesThatSpoilTheSceneAreRefusedWithTheirLine) {
  const auto complaint = [](const std::string& own) -> std::string {
    try {
      setup_from(
          "parameters = { n = 2, mass = 1 }\ngrid = [{ count = ['n', 1], mass = 'mass' }]\nlane = [{ "
          "parameters = " +
          own + " }]");
    } catch (const scene::Error& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(complaint("{ mass = 0 }"), testing::StartsWith("test.toml:2: in the lane with mass = 0: mass"));
  EXPECT_THAT(complaint("{ n = 3 }"),
              testing::StartsWith("test.toml:3: in the lane with n = 3: the number of"));
  EXPECT_THAT(complaint("{ mas = 3 }"), testing::HasSubstr("did you mean \"mass\"?"));
}

TEST(PhasePlane, AClickStartsACurveWithItsOwnCautions) {
  Sandbox sandbox(setup_from(R"toml(
variable = [{ name = "y", value = 20, acceleration = -10 }]
caution = [{ expr = "y", direction = "falling", threshold = 1e-9, do = ["y.v = -y.v"] }])toml"));
  sandbox.apply(AddTracer{{5, 0, 0}});
  sandbox.advance(1.5);
  const std::vector<glm::vec3> markers = sandbox.frame().lanes[0].markers;
  ASSERT_EQ(markers.size(), 2U);
  EXPECT_LT(glm::distance(markers[0], glm::vec3(8.75, -15, 0)), 1e-3);
  EXPECT_LT(glm::distance(markers[1], glm::vec3(3.75, 5, 0)), 1e-3);
}

TEST(ReverseCommand, TurnsAllLanesAtTheEndOfTheChosenOnesStep) {
  Sandbox sandbox(setup_from(R"toml(
lane = [{ method = "verlet", dt = 0.25 }, { method = "rk4", dt = 0.015 }]
variable = [{ name = "q", value = 2, acceleration = "-sin(q)" }])toml"));
  sandbox.advance(2.9);
  sandbox.apply(Reverse{0});
  EXPECT_EQ(sandbox.clock(), 3);
  for (int replay = 0; replay < 2; ++replay) {
    sandbox.advance(6);
    EXPECT_NEAR(sandbox.lane(0).state().variables[0], 2, 1e-13);
    EXPECT_NEAR(sandbox.lane(1).state().variables[1], 0, 1e-8);
    sandbox.seek(1);
  }
  EXPECT_THROW(Sandbox(setup_from("variable = [{ name = 'q', rate = 1 }]")).apply(Reverse{}),
               std::invalid_argument);
}

}  // namespace
}  // namespace phasebox::sim
