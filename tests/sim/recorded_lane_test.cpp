// The window takes the steps that a lane takes by itself, whatever its frames are and whatever it watches.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "sim/runner.hpp"
#include "support/runs.hpp"

namespace phasebox::sim {
namespace {

/// Scenes with one number left open.
constexpr std::array scenes{
    "world.gravity = [0, -9.81]\nparticle = [{{name = 'b', position = [0, {}]}}]\n"
    "caution = [{{expr = 'b.y', do = ['b.vy = -b.vy']}}]",
    "world.gravity = [0, -9.81]\nparticle = [{{name = 'b', position = [0, {}]}}]\n"
    "caution = [{{expr = 'b.y', threshold = 1e-3, do = ['b.vy = -b.vy/2']}}]",
    "variable = [{{name = 'q', value = {}, acceleration = '-4*q - 0.6*sign(q.v)'}}]",
    "variable = [{{name = 'c', rate = '-c'}}]\ncaution = [{{expr = 'mod(t, {}) == 0', do = ['c = c + 1']}}]",
    "variable = [{{name = 'u', value = {}, rate = '-sqrt(u)'}}]\ncaution = [{{expr = 'u', do = ['stop']}}]"};

TEST(SameSteps, TheWindowsRunnerEqualsALaneByItself) {
  std::mt19937_64 dice(22);
  const auto share = [&] { return static_cast<double>(dice() % 1000 + 1) / 1000; };
  for (const char* pattern : scenes) {
    for (const char* method : {"rk4", "bdf2", "dopri5", "radau5"}) {
      const std::string scene = fmt::format("simulation.methods = ['{}']\n", method) +
                                fmt::format(fmt::runtime(pattern), 0.5 + share());
      Runner runner(sim::Setup(elements::read(scene, "test.toml")), {});
      runner.watch({.reference = true});
      double clock = 0;
      while (clock < 4) {
        runner.advance_to(clock += share() / 2);
        runner.wait();
      }
      runner.stop();
      runner.wait();
      const step::LaneState shown = runner.frame()->states.at(0);

      testing_support::Ran alone(scene, 0);
      while (alone.state().counts.steps < shown.counts.steps && alone.lane.step()) continue;
      if (shown.finished) alone.lane.step();
      EXPECT_EQ(shown.t, alone.state().t) << scene;
      EXPECT_EQ(shown.u, alone.state().u) << scene;
      EXPECT_EQ(shown.counts.evaluations, alone.state().counts.evaluations) << scene;
      EXPECT_EQ(shown.status, step::Status::ok) << scene;

      // A command shortens its last step, and differs in nothing else.
      const testing_support::Ran commanded(scene, shown.t);
      for (std::size_t i = 0; i < shown.u.size(); ++i)
        EXPECT_NEAR(shown.u[i], commanded.state().u[i], 2e-5) << scene;
    }
  }
}

TEST(RecordedLane, RecordsAnAdaptiveRunOfASceneWithNothingInIt) {
  Sandbox sandbox(sim::Setup(elements::read("simulation.methods = ['dopri5']", "empty.toml")));
  sandbox.watch({.reference = true});
  ASSERT_TRUE(sandbox.advance(1));
  EXPECT_GE(sandbox.frame().lanes.at(0).trace.samples.back().t, 1);
}

}  // namespace
}  // namespace phasebox::sim
