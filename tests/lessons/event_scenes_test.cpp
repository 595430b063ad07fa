// What the scenes of switches and cautions say that their runs show.

#include <gtest/gtest.h>

#include <cmath>

#include "sim/open.hpp"
#include "sim/sandbox.hpp"

namespace phasebox {
namespace {

sim::Sandbox opened(const std::string& name, const sim::Overrides& overrides = {}) {
  return sim::Sandbox(sim::make_setup(sim::open_builtin(name), overrides), {.record = false});
}

TEST(EventScenes, TheBlockRidesTheBeltUntilTheSpringPullsAsHardAsFrictionCan) {
  sim::Sandbox sandbox = opened("stick-slip");
  // x = t/4 up to x = 1.
  double chatter = 0;
  while (sandbox.lane(0).step(3.99)) EXPECT_NEAR(sandbox.lane(0).velocity(0).x, 0.25, 1e-9);
  while (sandbox.lane(1).step(3.99))
    chatter = std::max(chatter, std::abs(sandbox.lane(1).velocity(0).x - 0.25));
  EXPECT_NEAR(sandbox.lane(0).position(0).x, 3.99 / 4, 1e-9);
  EXPECT_GT(chatter, 0.03);
  sandbox.lane(0).run_until(4.3);
  EXPECT_LT(sandbox.lane(0).velocity(0).x, 0.245);
}

TEST(EventScenes, OnlyCautionsKeepTheRoomInItsBand) {
  sim::Sandbox sandbox = opened("thermostat");
  const auto furthest = [](step::Lane& lane) {
    double from_middle = 0;
    while (lane.step(10)) from_middle = std::max(from_middle, std::abs(lane.state().variables[0] - 20));
    return from_middle;
  };
  EXPECT_NEAR(furthest(sandbox.lane(0)), 2, 1e-9);
  EXPECT_GT(furthest(sandbox.lane(1)), 3);
  // It cools towards 8 and warms towards 36, with a time constant of 3.
  const std::vector<step::Event> events = sandbox.lane(0).take_events();
  EXPECT_NEAR(events.at(0).t, 3 * std::log(12.0 / 10), 1e-5);
  EXPECT_NEAR(events.at(2).t - events.at(0).t, 3 * std::log(18.0 / 14 * 14 / 10), 1e-5);
}

TEST(EventScenes, TwoNeuronsEndUpFiringAsOne) {
  // Between spikes each closes its distance to the drive of 1.3 by the same factor.
  double ahead = 0.6;
  double behind = 0;
  double locked_at = 0;
  for (; ahead < 1; behind = 0) {
    const double factor = 0.3 / (1.3 - ahead);
    locked_at -= std::log(factor);
    ahead = 1.3 - (1.3 - behind) * factor + 0.08;
  }
  sim::Sandbox sandbox = opened("two-neurons");
  step::Lane& lane = sandbox.lane(0);
  lane.run_until(locked_at - 1e-3);
  EXPECT_GT(std::abs(lane.state().variables[0] - lane.state().variables[1]), 0.01);
  lane.run_until(locked_at + 1e-3);
  while (lane.step(100)) ASSERT_EQ(lane.state().variables[0], lane.state().variables[1]) << lane.state().t;
  EXPECT_LT(locked_at, *lane.model().scene().view.pause_at - 3);
}

}  // namespace
}  // namespace phasebox
