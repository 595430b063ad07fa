// Rods among things that hit, move or rub. tests/contacts/impacts_test.cpp has more.

#include <gtest/gtest.h>

#include <cmath>

#include "constraints/rigs.hpp"
#include "sim/open.hpp"

namespace phasebox::testing_support {
namespace {

TEST(RodsAndWalls, TheCradlesLastBallRisesAsHighAsTheFirstBegan) {
  Ran ran(elements::make_model(sim::open_builtin("cradle-on-rods").scene()), 1.035);
  EXPECT_NEAR(ran.x(4).y, 1 - std::cos(0.7), 1e-3);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_LT(ran.x(i).y, 1e-4) << i;
}

TEST(RodsAndWalls, ACarriedPivotsWorkIsBooked) {
  Ran ran(hanging("dt = 0.002",
                  "particle = [{ path = ['0.2*sin(3*t)', 0] }, { position = [0, -1] }]\nrod = [{ from = "
                  "'p1', to = 'p2' }]"),
          3);
  EXPECT_GT(std::abs(ran.state().work), 0.5);
  EXPECT_NEAR(ran.lane.energy().error(), 0, 1e-6);
}

TEST(XpbdContacts, TheClothStaysOnTheBall) {
  Ran ran(elements::make_model(sim::open_builtin("draped-cloth").scene()), 1.5);
  double highest = 0;
  for (std::size_t i = 0; i < ran.lane.model().size(); ++i) {
    highest = std::max(highest, ran.x(i).y);
    EXPECT_GT(glm::distance(ran.x(i), Vec3(0, 0.6, 0)), 0.41) << i;
  }
  EXPECT_NEAR(highest, 1.012, 0.02);
}

}  // namespace
}  // namespace phasebox::testing_support
