// A change that reaches back to t = 0, and the looks that lanes are given.

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "sim/open.hpp"
#include "sim/runner.hpp"
#include "sim/sandbox.hpp"
#include "sim/styles.hpp"

namespace phasebox::sim {
namespace {

sim::Setup bouncing_pendulum() {
  return sim::Setup(checked_document(R"(
parameters = {k = 40, x0 = 1.5}
simulation = {dt = 0.02, methods = ["euler", "bdf2", "dopri5"]}
world = {gravity = [0, -9.8]}
particle = [{name = "bob", position = ["x0", 0]}]
spring = [{from = "bob", to = [0, 0], stiffness = "k"}]
wall = [{point = [0, -1.1], normal = [0, 1], restitution = 0.6}]
caution = [{name = "middle", expr = "bob.x", threshold = 0.01}]
)",
                                     "test.toml"));
}

TEST(Rerun, EqualsAFreshRunBitForBit) {
  Runner runner(bouncing_pendulum(), {});
  runner.advance_to(1);
  runner.wait();
  runner.send(Hold{0, {1, 1, 0}});
  runner.send(Release{});
  runner.advance_to(3);
  runner.wait();
  const std::vector<Command> changes{SetStep{0, 0.013},
                                     SetParameter{"x0", 1.2},
                                     SetThreshold{"middle", 1e-4},
                                     SetTolerance{1e-4},
                                     ChangeLane{0, {.method = "verlet", .dt = 0.01}},
                                     AddLane{{.method = "rk4", .dt = 0.03}, 1},
                                     RemoveLane{1},
                                     SetEqualCost{true}};
  for (const Command& change : changes) {
    runner.rerun_with(change);
    runner.wait();
    const std::shared_ptr<const Frame> rerun = runner.frame();
    Sandbox fresh(rerun->setup);
    fresh.advance(3);
    EXPECT_EQ(rerun->clock, 3);
    EXPECT_TRUE(rerun->marks.empty());
    ASSERT_EQ(rerun->states.size(), fresh.lane_count());
    for (std::size_t i = 0; i < fresh.lane_count(); ++i) {
      EXPECT_TRUE(rerun->states[i].u == fresh.lane(i).state().u) << change.index() << ", lane " << i;
      EXPECT_EQ(rerun->states[i].counts.evaluations, fresh.lane(i).state().counts.evaluations);
    }
  }
  EXPECT_EQ(runner.frame()->lanes[0].trace.samples.front().position.x, 1.2);
}

TEST(Rerun, ASlowOneShowsAsItComesAndIsOvertaken) {
  Runner runner(sim::Setup(open_scene("spiral")), {});
  runner.advance_to(10);
  runner.wait();
  runner.rerun_with(SetStep{0, 1e-10});
  while (!(runner.frame()->heading_for && runner.frame()->clock > 0)) std::this_thread::yield();
  EXPECT_EQ(runner.frame()->heading_for, 10);
  EXPECT_LT(runner.frame()->clock, 10);

  runner.rerun_with(SetStep{0, 0.25});
  runner.wait();
  EXPECT_FALSE(runner.frame()->heading_for);
  // Forward Euler multiplies this spring's energy by 1 + h² at each of the 40 steps.
  EXPECT_NEAR(runner.frame()->lanes[0].energy.total, std::pow(1.0625, 40), 1e-10);
}

TEST(Rerun, ARefusedChangeLeavesTheRunAsItWas) {
  Runner runner(bouncing_pendulum(), {});
  runner.advance_to(1);
  runner.wait();
  const step::LaneState state = runner.frame()->states[0];
  runner.rerun_with(SetStep{0, -1});
  runner.wait();
  EXPECT_TRUE(runner.take_error());
  EXPECT_TRUE(runner.frame()->states[0].u == state.u);
}

TEST(Styles, AMethodKeepsItsLookAndNoTwoLanesShareAColor) {
  const std::vector<scene::Lane> lanes{
      {.method = "rk4"},   {.method = "mine"},  {.method = "euler", .mystery = true},
      {.method = "euler"}, {.method = "euler"}, {.method = "backward-euler"},
      {.method = "heun"},  {.method = "taylor"}};
  const std::vector<int> styles = styles_of(lanes);
  EXPECT_EQ(styles[3], 0);
  EXPECT_EQ(styles[5], 1);
  EXPECT_EQ(styles[0], 2);
  EXPECT_EQ('A' + styles[2] % 26, 'C');
  std::set<int> colors;
  for (const int style : styles) colors.insert(style % style_colors);
  EXPECT_EQ(colors.size(), lanes.size());

  std::vector<scene::Lane> other = lanes;
  other[2].method = "verlet";
  EXPECT_EQ(styles_of(other), styles);
}

}  // namespace
}  // namespace phasebox::sim
