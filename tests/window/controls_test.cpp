// The controls, and what the simulation does because of them.

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/runner.hpp"
#include "window/desktop.hpp"
#include "window/driver.hpp"

namespace phasebox::test {
namespace {

/// The example of a caution in the manual: from 996 the trials reach 1016 and 1006, and 1001 is accepted.
constexpr const char* approach = R"(
[simulation]
dt = 1
methods = ["euler"]
[[particle]]
name = "ball"
position = [956, 0]
velocity = [20, 0]
[[caution]]
name = "wall"
expr = "1000 - ball.x"
threshold = 2
[view]
center = [990, 0]
width = 100
plots = ["events", "cautions"]
)";

double energy(Driver& window, std::size_t lane) { return window.frame().lanes.at(lane).energy.total; }

TEST(Window, OpensPlayingTheSpiral) {
  Driver window("spiral", {.playing = true});
  window.until([&] { return window.frame().clock > 0.5; });
  window.keys("space");
  EXPECT_GT(energy(window, 0), 1.04);
  EXPECT_LT(energy(window, 1), 0.96);
  const double paused_at = window.frame().clock;
  window.move({600, 300});
  EXPECT_EQ(window.frame().clock, paused_at);
}

TEST(Window, AgreesWithSimulateBitForBit) {
  for (const auto& [name, until] : {std::pair{"spiral", 3.0}, {"two-walls", 4.0}, {"cloth", 0.05}}) {
    Driver window(name);
    window.play_until(until);
    for (std::size_t i = 0; i < window.frame().lanes.size(); ++i) {
      const step::LaneState state = window.state(i);
      Process simulate(
          {PHASEBOX_PROGRAM, "simulate", name, "--json", "--until", nlohmann::json(state.t).dump()});
      const nlohmann::json lane = nlohmann::json::parse(simulate.read())["lanes"][i];
      ASSERT_EQ(lane["steps"], state.counts.steps) << name;
      const std::size_t count = lane["particles"].size();
      for (std::size_t k = 0; k < 3 * count; ++k) {
        ASSERT_EQ(lane["particles"][k % count]["position"][k / count], state.u[k]) << name;
        ASSERT_EQ(lane["particles"][k % count]["velocity"][k / count], state.u[3 * count + k]) << name;
      }
    }
  }
}

TEST(Window, SwitchesAddsAndRemovesMethodsOnTheRunningState) {
  Driver window("spiral");
  window.click("from now on");
  window.keys("Right Right Right");
  EXPECT_NEAR(energy(window, 0), std::pow(1.01, 3), 1e-12);
  window.click("Lane 1/Switch method");
  window.click("Lane 1/Backward Euler");
  window.click("Step");
  EXPECT_NEAR(energy(window, 0), std::pow(1.01, 2), 1e-12);
  ASSERT_EQ(window.frame().marks.size(), 1);
  EXPECT_NEAR(window.frame().marks[0].t, 0.3, 1e-12);

  window.click("Add method");
  window.click("Add method/Forward Euler");
  window.click("Lane 2/Remove");
  window.keys("Right");
  ASSERT_EQ(window.frame().lanes.size(), 3);
  EXPECT_NEAR(energy(window, 2), std::pow(1.01, 3), 1e-12);
}

TEST(Window, DraggedAndTypedStepsAndParametersActAtOnce) {
  Driver window("spiral");
  window.click("from now on");
  window.slide("dt", 0.8F);
  const double dt = window.frame().lanes[0].settings.dt;
  EXPECT_NEAR(dt, 0.001 * std::pow(2000, 0.8), 0.02);
  window.keys("Right");
  EXPECT_NEAR(energy(window, 0), 1 + dt * dt, 1e-12);

  window.fill("dt value", "0,5");
  window.keys("Right");
  EXPECT_NEAR(energy(window, 0), (1 + dt * dt) * 1.25, 1e-12);
  for (const char* nonsense : {"0", "-1", "fast"}) window.fill("dt value", nonsense);
  window.keys("Escape");
  EXPECT_EQ(window.frame().lanes[0].settings.dt, 0.5);

  window.fill("Stiffness k value", "4");
  window.keys("r Right");
  EXPECT_NEAR(energy(window, 0), 4 * (1 + 4 * 0.25), 1e-12);
}

TEST(Window, EqualCostGivesEachLaneTheSameWork) {
  Driver window("spiral");
  window.click("Lane 2/Remove");
  window.click("Equal cost");
  window.play_until(8);
  const auto evaluations = [&](std::size_t lane) {
    return static_cast<double>(window.frame().lanes[lane].counts.evaluations);
  };
  EXPECT_NEAR(evaluations(1) / evaluations(0), 1, 0.06);
}

TEST(Window, ThresholdAndSwitchDecideWhereAStepLands) {
  const ScratchFolder folder;
  Driver window(folder.write("approach.toml", approach));
  const auto third_step = [&] {
    window.keys("r Right Right Right");
    return window.state(0).u[0];
  };
  EXPECT_EQ(third_step(), 1001);
  EXPECT_TRUE(window.shows("“wall” crossed zero, landing at −1, after halving the step 2 times"));
  window.slide("Thresholds/wall", 0.61F);  // About 9.
  EXPECT_EQ(third_step(), 1006);
  window.click("Halve the step near a crossing");
  EXPECT_EQ(third_step(), 1016);
}

TEST(Window, PausesAtAnEventAndPlaysRejectedTrialsSlowly) {
  const ScratchFolder folder;
  Driver window(folder.write("approach.toml", approach));
  window.click("Pause at events");
  window.play_until(10);
  EXPECT_EQ(window.frame().clock, 2.25);

  window.click("Pause at events");
  window.click("Slow motion");
  window.keys("r space");
  window.until([&] { return window.ws().playback.replaying_trials(); });
  window.settle();
  EXPECT_EQ(window.frame().clock, 2);
  window.until([&] { return !window.ws().run.playing(); });
  EXPECT_EQ(window.frame().lanes[0].counts.rejected, 2);
  EXPECT_EQ(window.state(0).u[0], 1001 + 8 * 20);
}

TEST(Window, AHalfTypedCautionNeverDisturbsTheRun) {
  const ScratchFolder folder;
  Driver window(folder.write("approach.toml", approach));
  window.click("Write cautions and rules");
  EXPECT_TRUE(window.shows("ball.vx"));
  window.fill("Caution 1/expr", "970 - bal.x");
  EXPECT_TRUE(window.shows("did you mean"));
  window.fill("Caution 1/expr", "970 - ball.x", false);
  EXPECT_FALSE(window.shows("did you mean"));
  EXPECT_EQ(window.ws().run.scene().cautions[0].expression, "1000 - ball.x");
  window.keys("Return");
  window.fill("Caution 1/do", "ball.vx = -ball.vx; ball.vy = 1");
  window.fill("New plot", "ball.x*ball.vy");
  window.click("Step");
  window.click("Step");
  EXPECT_EQ(window.state(0).u, (ode::Vector{971, 0, 0, -20, 1, 0}));
  EXPECT_TRUE(window.ws().viewer.plot_shown("ball.x*ball.vy"));
  EXPECT_EQ(window.frame().lanes[0].trace.values.back(), 971);

  window.fill("New rule", "ball.vy = 5");
  window.fill("Rule 1/when", "ball.x < 960");
  window.click("Step");
  EXPECT_EQ(window.state(0).u, (ode::Vector{951, 1, 0, -20, 5, 0}));
}

TEST(Window, TheTimelineGoesBackBitForBit) {
  Driver window("spiral");
  window.keys("Right Right");
  const step::LaneState second = window.state(0);
  window.keys("Right Right Left");
  window.click("Back");
  EXPECT_EQ(window.state(0).u, second.u);

  window.play_until(4);
  const step::LaneState last = window.state(0);
  window.slide("Timeline", 0.25F);
  EXPECT_NEAR(window.frame().clock, 1, 0.03);
  window.slide("Timeline", 1.1F);
  EXPECT_EQ(window.state(0).u, last.u);

  window.keys("shift+r space");
  ASSERT_NE(window.ws().run.before(), nullptr);
  EXPECT_EQ(window.ws().run.before()->clock, 4);
  EXPECT_LT(window.frame().clock, 4);
}

TEST(Window, SaysWhenALaneBlowsUpAndKeepsTheCamera) {
  Driver window("to-neptune");
  const scene::View view = window.ws().viewer.view;
  window.play_until(2000);
  EXPECT_EQ(window.frame().lanes[0].status, step::Status::diverged);
  EXPECT_TRUE(window.shows(ui::stop_sentence(window.frame(), 0)));
  EXPECT_EQ(window.ws().viewer.view.center, view.center);
  EXPECT_EQ(window.ws().viewer.view.width, view.width);
}

TEST(Window, TheKeyboardReachesControlsMenusAndCommands) {
  Driver window("spiral");
  window.keys("question");
  EXPECT_TRUE(window.has("Keys/Close"));
  window.keys("Escape bracketleft 2");
  EXPECT_EQ(window.frame().lanes[0].settings.dt, 0.05);
  EXPECT_EQ(window.ws().run.selected_lane, 1);
  window.command("remove the");
  EXPECT_EQ(window.frame().lanes[1].method->id, "rk4");
  window.keys("alt+r Down Return");
  EXPECT_EQ(window.frame().clock, 0.05);

  // Tab walks to the slider, and the arrows then move it and not the clock.
  window.click("from now on");

  window.click("dt value");
  window.keys("Tab Right Right");
  EXPECT_GT(window.frame().lanes[0].settings.dt, 0.06);
  EXPECT_EQ(window.frame().clock, 0.05);
  window.keys("Escape Right");
  EXPECT_GT(window.frame().clock, 0.1);
}

TEST(Window, AChordCountsEvenIfItsModifierIsLetGoWithinTheFrame) {
  Driver window("spiral");
  xdotool({"keydown", "ctrl"});
  window.settle();
  xdotool({"keydown", "t", "keyup", "ctrl", "keyup", "t"});
  window.settle();
  EXPECT_FALSE(window.ws().settings.dark);
}

TEST(Window, NoTwoActionsShareAKeyAndEachExplainsItself) {
  Driver window("spiral");
  std::map<ImGuiKeyChord, std::string> taken;
  const auto claim = [&](ImGuiKeyChord key, const std::string& name) {
    EXPECT_TRUE(key == 0 || taken.emplace(key, name).second) << name << " and " << taken[key];
  };
  for (const ui::Action& action : window.ws().parts.actions) {
    EXPECT_TRUE(action.submenu || !action.tooltip.empty()) << action.name;
    if (!action.enabled) claim(action.shortcut, action.name);
  }
  for (const ui::Tool& tool : window.ws().parts.tools) claim(tool.shortcut, tool.name);
}

}  // namespace
}  // namespace phasebox::test
