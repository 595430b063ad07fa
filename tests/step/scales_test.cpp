// The sizes and times that a scene is foreseen to have.

#include <gmock/gmock.h>

#include <cmath>

#include "support/runs.hpp"

namespace phasebox::step {
namespace {

using testing_support::Ran;

TEST(Scales, ASpringThatOnlyRoundingStretchesSetsNone) {
  // The two fall together until one bounces, at t = 1 with a speed of 2. Their distance then swings at 10.
  for (const char* method : {"dopri5", "bs3", "radau5"}) {
    const Ran run(R"(world.gravity = [0, -2]
        particle = [{name = 'a', position = [0, 1]}, {name = 'b', position = [0, 2.3]}]
        spring = [{from = 'a', to = 'b', stiffness = 50}]
        caution = [{expr = 'a.y < 0', direction = 'rising', do = ['a.vy = -a.vy']}])",
                  1.2, method);
    ASSERT_EQ(run.events.size(), 1U) << method;
    EXPECT_NEAR(run.events[0].t, 1, 1e-6) << method;
    EXPECT_NEAR(run.x(1).y - run.x(0).y, 1.3 - 0.4 * std::sin(2), 1e-4) << method;
  }
}

}  // namespace
}  // namespace phasebox::step
