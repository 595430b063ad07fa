// Piles that something moves through, and piles under a position-based method.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/runs.hpp"

namespace phasebox::sim {
namespace {

using testing::HasSubstr;
using testing_support::Ran;

/// Balls of radius 0.05 over an open box, 2 wide. `more` goes on from its last wall, the left one.
std::string open_box(int balls, int seed, const std::string& more) {
  return fmt::format(R"(world.gravity = [0, -9.81]
contacts = {{particles = true, restitution = 0}}
cloud = [{{count = {}, min = [-0.9, 0.1], max = [0.9, 3], seed = {}}}]
[[wall]]
point = [0, 0]
normal = [0, 1]
restitution = 0
[[wall]]
point = [1, 0]
normal = [-1, 0]
restitution = 0
[[wall]]
point = [-1, 0]
normal = [1, 0]
restitution = 0
{}
)",
                     balls, seed, more);
}

double deepest_overlap_of(const Ran& run) {
  double deepest = 0;
  const physics::Model& model = run.lane.model();
  for (std::size_t i = 0; i < model.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      deepest = std::max(deepest, model.radius(i) + model.radius(j) - glm::distance(run.x(i), run.x(j)));
  }
  return deepest / 0.05;
}

std::string column(int balls, const std::string& more) {
  std::string text = "world.gravity = [0, -9.81]\ncontacts = {particles = true, restitution = 0}\n";
  for (int i = 0; i < balls; ++i) text += fmt::format("[[particle]]\nposition = [0, {}]\n", 0.05 + 0.1 * i);
  return text + "[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\nrestitution = 0\n" + more;
}

TEST(Stirred, NothingIsCrushedInABoxWithNoLid) {
  for (const char* mover : {"motion = ['0.001*t', 0]", "motion = ['0.25*t', 0]",
                            "[[particle]]\npath = ['0.5*sin(2*t)', 0.3]\nradius = 0.1"}) {
    for (int seed = 1; seed <= 3; ++seed) {
      const Ran run(open_box(100, seed, mover), 3);
      EXPECT_EQ(run.state().status, step::Status::ok) << run.state().message;
      EXPECT_LT(deepest_overlap_of(run), 0.1) << mover << seed;
    }
  }
}

TEST(Stirred, AColumnBetweenJawsStallsWithASaneLedger) {
  // The lid comes down on the top ball at t = 0.2.
  Ran run(column(14, "[[wall]]\npoint = [0, 1.5]\nnormal = [0, -1]\nrestitution = 0\nmotion = [0, '-t/2']"),
          1);
  EXPECT_THAT(run.state().message, HasSubstr("crushed"));
  EXPECT_NEAR(run.state().t, 0.2, 0.011);
  EXPECT_LT(std::abs(run.lane.energy().work), 1);
}

TEST(Stirred, AColumnThatOnlyRidesDissipatesNothing) {
  // The floor's acceleration stays under g, so no ball ever leaves another.
  Ran run(column(20, "motion = [0, '0.02*(1 - cos(6*pi*t))']"), 3);
  EXPECT_LT(run.lane.energy().dissipated, 0.1);
}

TEST(PositionBasedPiles, SettleWithoutSinkingIn) {
  Ran pile(open_box(100, 1, ""), 6, "xpbd");
  EXPECT_LT(deepest_overlap_of(pile), 0.05);
  EXPECT_LT(pile.lane.energy().kinetic, 0.01);

  const Ran heavy(column(1, "[[particle]]\nposition = [0, 0.15]\nmass = 100"), 3, "xpbd");
  EXPECT_NEAR(heavy.x(1).y, 0.15, 0.05 * 0.05);

  // The closest packing of 60 balls takes 0.26 of the box's height.
  const Ran pressed(open_box(60, 1, "[[wall]]\npoint = [0, 3.2]\nnormal = [0, -1]\nmotion = [0, '-t']"), 3.1,
                    "xpbd");
  EXPECT_THAT(pressed.state().message, HasSubstr("crushed"));
  EXPECT_NEAR(3.2 - pressed.state().t, 0.26, 0.06);
}

}  // namespace
}  // namespace phasebox::sim
