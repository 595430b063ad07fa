// Contacts through rods, wires and ropes.

#include <gmock/gmock.h>

#include "contacts/parts.hpp"

namespace phasebox::testing_support {
namespace {

string rod(const string& from, const string& to) {
  return fmt::format("[[rod]]\nfrom = {}\nto = {}\n", from, to);
}

class Linked : public BothModes {};
INSTANTIATE_TEST_SUITE_P(Contacts, Linked, ::testing::Values(caution, swept), BothModes::name);

TEST_P(Linked, APendulumThatHitsAWallAtASlantSwingsBackToItsHeight) {
  for (const char* method : {"rk4", "rattle", "gauss4"}) {
    Ran swing = run("simulation = {dt = 0.002}\n" + gravity + ball(1, 0, 0, 0) + rod("[0, 0]", "'p1'") +
                        segment(0.5, -2, 0.5, 0),
                    0.5, method);
    ASSERT_EQ(swing.events.size(), 1U) << method;
    swing.go_to(2 * swing.events[0].t);
    EXPECT_LT(glm::distance(swing.x(), Vec3(1, 0, 0)), 1e-3) << method;
    EXPECT_EQ(swing.lane.energy().dissipated, 0) << method;
  }
}

TEST_P(Linked, AnElasticPendulumKeepsItsEnergyThroughEightyBounces) {
  Ran swing = run(gravity + ball(1, 0, 0, 0) + rod("[0, 0]", "'p1'") + segment(-0.1, -2, -0.1, 0), 100);
  EXPECT_GT(swing.events.size(), 80U);
  EXPECT_NEAR(swing.lane.energy().total, 0, 1e-3 * g);
}

TEST_P(Linked, APendulumComesToRestAgainstAWall) {
  Ran lean = run(
      gravity + ball(1, 0, 0, 0) + rod("[0, 0]", "'p1'") + segment(0.5, -2, 0.5, 0, "restitution = 0.3"), 3);
  EXPECT_LT(glm::distance(lean.x(), Vec3(0.6, -0.8, 0)), 3e-4);
  EXPECT_LT(glm::length(lean.v()), 1e-6);
}

TEST_P(Linked, PendulumsSwapTheirSpeedsWithNoWallInTheScene) {
  Ran cradle = run(gravity + pairs(1) + ball(-1, 0, 0, 0) + ball(0.2, -1, 0, 0) + rod("[0, 0]", "'p1'") +
                       rod("[0.2, 0]", "'p2'"),
                   2 * 1.8540746773013719 / std::sqrt(g));
  EXPECT_LT(glm::distance(cradle.x(0), Vec3(0, -1, 0)), 5e-3);
  EXPECT_LT(glm::distance(cradle.x(1), Vec3(1.2, 0, 0)), 5e-3);
}

TEST_P(Linked, ALadderLeavesTheWallAtTwoThirdsOfItsHeight) {
  // From then on its middle keeps half the foot's speed, which is sin θ √(2 g (sin θ0 - sin θ)).
  Ran ladder = run(gravity + ball(0.6, 0, 0, 0, 0) + ball(0, 0.8, 0, 0, 0) + rod("'p1'", "'p2'") +
                       plane(0, 1) + plane(1, 0),
                   0.46);
  const double height = 0.8 * 2 / 3;
  EXPECT_NEAR(ladder.v(0).x + ladder.v(1).x, height * std::sqrt(2 * g * (0.8 - height)),
              GetParam() == caution ? 1e-4 : 5e-3);
}

TEST_P(Linked, ALadderStandsIfTheFloorIsRoughEnough) {
  // The foot is pushed out by m g 3/4, and pressed down by 2 m g.
  const auto foot = [](double friction) {
    return run(gravity + ball(0.6, 0, 0, 0, 0) + ball(0, 0.8, 0, 0, 0) + rod("'p1'", "'p2'") +
                   plane(0, 1, fmt::format("friction = {}", friction)) + plane(1, 0),
               1)
        .x()
        .x;
  };
  EXPECT_NEAR(foot(0.38), 0.6, 1e-9);
  EXPECT_GT(foot(0.36), 0.65);
}

TEST_P(Linked, ALongChainFallsOnTheFloorAndLiesStill) {
  for (const double restitution : {0.0, 0.2}) {
    SCOPED_TRACE(restitution);
    Ran chain = run("simulation = {dt = 0.002}\n" + gravity +
                        plane(0, 1, fmt::format("restitution = {}\nfriction = 0.5", restitution)) +
                        "[[grid]]\ncount = [80, 1]\norigin = [0, 0.1]\nacross = [0.02, 0.002]\nradius = "
                        "0.01\nrods = true",
                    1);
    ASSERT_EQ(chain.state().status, Status::ok) << chain.state().message;
    // A chain that bounces can land with a kink, which friction holds up by at most one rod.
    const double kink = restitution > 0 ? 0.02 : 0;
    for (std::size_t i = 0; i < 80; ++i) EXPECT_NEAR(chain.x(i).y, 0.01 + kink / 2, 1e-3 + kink / 2);
    const step::Energy energy = chain.lane.energy();
    EXPECT_LT(energy.kinetic, 1e-4);
    EXPECT_NEAR(energy.dissipated, energy.initial - 80 * g * 0.01, 0.05 * energy.initial);
    EXPECT_LT(chain.lane.constraint_error(), 1e-4);
  }
}

TEST(Paths, APendulumOnAPivotThatAcceleratesHangsAtAnAngle) {
  for (const char* method : {"rk4", "rattle", "xpbd", "gauss4"}) {
    Ran cart("world = {gravity = [0, -4]}\n[[particle]]\npath = ['t + 1.5*t^2', 0]\n" +
                 ball(-0.6, -0.8, 1, 0) + rod("'p1'", "'p2'"),
             2, method);
    const double tolerance = string(method) == "xpbd" ? 0.3 : 1e-6;
    EXPECT_LT(glm::distance(cart.x(1), Vec3(7.4, -0.8, 0)), tolerance / 5) << method;
    EXPECT_NEAR(cart.lane.energy().work, 24, tolerance) << method;
  }
}

TEST(Cloth, FrictionKeepsItOnABallThatItWouldSlideOff) {
  for (const char* method : {"xpbd", "symplectic-euler", "baraff-witkin"}) {
    const auto height = [&](double friction) {
      return Ran("simulation = {dt = 0.004}\n" + gravity +
                     "[[grid]]\ncount = [7, 7]\norigin = [-0.25, 1.02, -0.3]\nacross = [0.1, 0, 0]\ndown = "
                     "[0, 0, 0.1]\n"
                     "radius = 0.01\nmass = 0.01\nstiffness = 20\ndamping = 0.05\n" +
                     fmt::format("[[wall]]\ncenter = [0, 0, 0]\nradius = 1\nrestitution = 0\nfriction = {}",
                                 friction),
                 2, method, swept)
          .x(24)
          .y;
    };
    EXPECT_GT(height(0.5), 1) << method;
    EXPECT_LT(height(0), 0) << method;
  }
}

string cradle_of(int balls, double angle) {
  string text = gravity + pairs(1) + ball(-std::sin(angle), -std::cos(angle), 0, 0, 0.05);
  for (int i = 1; i < balls; ++i) text += ball(0.1 * i, -1, 0, 0, 0.05);
  for (int i = 0; i < balls; ++i) text += rod(fmt::format("[{}, 0]", 0.1 * i), fmt::format("'p{}'", i + 1));
  return text;
}

TEST_P(Linked, ABlowRunsToAndFroAlongACradleOfAnyLength) {
  constexpr double angle = 0.3;
  const double period = 2 * std::numbers::pi / std::sqrt(g) * (1 + angle * angle / 16);
  for (const auto& [balls, dt] : {std::pair(15, 0.01), std::pair(15, 0.001), std::pair(50, 0.01)}) {
    Ran cradle = run(fmt::format("simulation.dt = {}\n", dt) + cradle_of(balls, angle), 1.5 * period);
    const auto last = static_cast<std::size_t>(balls - 1);
    for (std::size_t i = 0; i <= last; ++i) {
      EXPECT_NEAR(cradle.x(i).x, 0.1 * static_cast<double>(i) + (i == last ? std::sin(angle) : 0), 2e-3)
          << i << " of " << balls << " at " << dt;
    }
  }
}

TEST_P(Linked, ALongCradleKeepsItsEnergy) {
  Ran cradle = run(cradle_of(15, 1), 10);
  EXPECT_NEAR(cradle.lane.energy().error(), 0, 1e-3 * g * (1 - std::cos(1)));
}

string beads(int count, const string& more) {
  return fmt::format("[[grid]]\ncount = [{}, 1]\nacross = [0.1, 0]\nradius = 0.02\nrods = true\n{}\n", count,
                     more);
}

TEST_P(Linked, ALongChainReboundsAsAShortOneDoes) {
  for (const int count : {32, 33, 200}) {
    Ran drop = run(gravity + plane(0, 1) + beads(count, "origin = [0, 1.02]"), 2 * std::sqrt(2 / g));
    EXPECT_NEAR(drop.x(7).y, 1.02, 1e-3) << count;
    Ran shot = run(plane(1, 0) + beads(count, "origin = [0.52, 0]\nvelocity = [-1, 0]"), 1);
    EXPECT_NEAR(shot.v(7).x, 1, 1e-4) << count;
    EXPECT_THAT(shot.lane.warnings(), ::testing::IsEmpty());
  }
}

TEST(Linkage, ABlowTravelsAlongAnyNumberOfRods) {
  Ran drop(gravity + plane(0, 1) + beads(2000, "origin = [0, 0.03]"), 2 * std::sqrt(0.02 / g));
  EXPECT_NEAR(drop.x(1000).y, 0.03, 1e-6);
  Ran shot(plane(1, 0) + beads(2000, "origin = [0.045, 0]\nvelocity = [-1, 0]"), 0.05);
  EXPECT_NEAR(shot.v(1999).x, 1, 1e-6);
}

TEST(Linkage, AChainThatLandsAtASlantKeepsItsBooks) {
  // The methods of second order have an error of their own on so whipping a chain.
  for (const auto& [method, error] : {std::pair("rk4", 0.02), {"rattle", 0.05}, {"verlet", 0.05}}) {
    Ran chain("simulation.dt = 0.001\n" + gravity + plane(0, 1, "restitution = 0.3\nfriction = 0.3") +
                  "[[grid]]\ncount = [400, 1]\norigin = [0, 0.05]\nacross = [0.005, 0.0005]\nrods = true\n"
                  "radius = 0.0005\nmass = 0.0025",
              0.5, method);
    EXPECT_EQ(chain.state().status, Status::ok) << chain.state().message;
    EXPECT_LT(std::abs(chain.lane.energy().error()), error * chain.lane.energy().initial) << method;
    EXPECT_THAT(chain.lane.warnings(), ::testing::IsEmpty()) << method;
  }
}

TEST(Linkage, ABlowTravelsAlongRodsUnderEveryMethod) {
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (method.position_based) continue;  // Its contacts never bounce.
    Ran shot(plane(1, 0) + beads(300, "origin = [0.045, 0]\nvelocity = [-1, 0]"), 0.05, method.id);
    EXPECT_NEAR(shot.v(299).x, 1, 1e-6) << method.id;
  }
}

TEST(Linkage, AChainInAShakingCornerTakesTheWorkThatTimeSteppingGives) {
  // Moreau's time stepping in steps of 5e-6, with Poisson's law of impact, gives 54.96 and 0.3302.
  const string rough = "restitution = 0.5\nfriction = 0.3\n";
  Ran chain("world.gravity = [0, -9.81]\n" + ball(0.4, 0.7, -0.4, 0, 0.05, 5) + ball(1, 1.4, -1, 0, 0.05) +
                ball(1.6, 0.6, -1.4, 0, 0.05, 2) + ball(1.9, 1.4, -1.9, 0, 0.05, 2) + rod("'p1'", "'p2'") +
                rod("'p2'", "'p3'") + rod("'p3'", "'p4'") +
                plane(0, 1, rough + "motion = [0, '0.1*(1 - cos(8*t))']") + plane(1, 0, rough),
            5);
  EXPECT_NEAR(chain.lane.energy().work, 54.96, 0.15);
  EXPECT_NEAR(chain.x().x, 0.3302, 1e-3);
}

TEST_P(Linked, ADumbbellThatLandsOnARoughFloorTakesItsFrictionWithTheBlow) {
  for (const double lean : {-0.7, 0.7}) {
    const double dx = std::sin(lean);
    const double dy = std::cos(lean);
    const auto momentum = [&](double vx, const string& surface) {
      Ran fall =
          run(ball(0, 0.2, vx, -1) + ball(dx, 0.2 + dy, vx, -1) + rod("'p1'", "'p2'") + plane(0, 1, surface),
              0.11);
      return fall.v(0) + fall.v(1);
    };
    // It slides throughout, so friction is μ times the blow, and the lower end leaves at half its speed.
    const double blow = 1.5 / (1 - dy * dy / 2 + 0.3 * dx * dy / 2);
    EXPECT_LT(
        glm::distance(momentum(3, "restitution = 0.5\nfriction = 0.3"), Vec3(6 - 0.3 * blow, blow - 2, 0)),
        1e-6);
    // The lower end sticks, and the upper keeps its speed across the rod, and turns for 0.01 about it.
    const double across = 0.5 * dy + dx;
    const double angle = lean + 0.01 * across;
    EXPECT_LT(glm::distance(momentum(0.5, "restitution = 0\nfriction = 2"),
                            across * Vec3(std::cos(angle), -std::sin(angle), 0)),
              0.02 * across * across);
  }
}

TEST_P(Linked, ALumpThatDropsOnASlidingBlockBrakesItByFriction) {
  // The floor takes the lump's momentum of 1, and so 0.3 of the block's.
  Ran hit = run(
      pairs(0) + ball(0, 0.1, 2, 0) + ball(0, 0.4, 2, -1) + plane(0, 1, "restitution = 0\nfriction = 0.3"),
      0.5);
  EXPECT_NEAR(hit.v().x, 1.7, 1e-6);
}

TEST_P(Linked, ABallReboundsFromAnotherThatADeadFloorStops) {
  // It meets three times its mass at rest, and leaves at half its speed.
  Ran drop =
      run(pairs(1) + ball(0, 0.2, 0, -1, 0.1, 3) + ball(0, 0.4, 0, -1) + plane(0, 1, "restitution = 0"), 0.5);
  EXPECT_NEAR(drop.v(1).y, 0.5, 1e-9);
}

TEST_P(Linked, ARopeIsTheSameInAnyUnitsAndGoesTautOnce) {
  for (const double unit : {1e-6, 1.0, 1e6}) {
    // It falls by 0.8, and keeps 0.6 of its speed.
    Ran swing = run(fmt::format("world.gravity = [0, {}]\n", -g * unit) + ball(0.6 * unit, 0, 0, 0, 0) +
                        fmt::format("[[rod]]\nfrom = [0, 0]\nto = 'p1'\nslack = true\nlength = {}", unit),
                    1);
    ASSERT_EQ(swing.events.size(), 1U) << unit;
    EXPECT_NEAR(swing.events[0].t, std::sqrt(1.6 / g), 1e-4) << unit;
    EXPECT_NEAR(swing.lane.energy().dissipated / (unit * unit), 0.64 * 0.8 * g, 1e-2) << unit;
  }
}

TEST_P(Linked, ARodThatWedgesABallAgainstARoughWallCrushesIt) {
  // The rod meets the wall within the angle of friction, so no push along it can make the ball slide.
  Ran jam = run(ball(-1.12, -0.31, -1.66, 0.69, 0.15, 5) + "[[particle]]\npath = ['0.3*sin(3*t)', 1.7]\n" +
                    rod("'p1'", "'p2'") + segment(-2, 2, -2, -2, "restitution = 0.5\nfriction = 1"),
                4);
  EXPECT_THAT(jam.state().message, ::testing::HasSubstr("\"p1\" is being crushed"));
  EXPECT_LT(std::abs(jam.lane.energy().work), jam.lane.energy().initial);
}

TEST_P(Linked, ARopeGoesTautWithoutARebound) {
  // It falls by 0.8, and keeps the part of its velocity that is across the rope, 0.6 of it.
  const double taut = std::sqrt(1.6 / g);
  for (const char* method : {"rk4", "rattle", "dopri5", "trapezoid", "xpbd"}) {
    SCOPED_TRACE(method);
    Ran bob =
        run(gravity + ball(0.6, 0, 0, 0) + rod("[0, 0]", "'p1'") + "length = 1\nslack = true", 0, method);
    while (bob.lane.step(3)) ASSERT_LT(glm::length(bob.x()), 1 + 1e-9);
    bob.go_to(3);
    ASSERT_EQ(bob.events.size(), 1U);
    if (bob.lane.method().position_based) continue;
    EXPECT_NEAR(bob.events[0].t, taut, 1e-4);
    EXPECT_NEAR(bob.lane.energy().dissipated, (1 - 0.36) * g * 0.8, 2e-3);
    EXPECT_NEAR(bob.lane.energy().error(), 0, 5e-3);
  }
}

TEST_P(Linked, ARopeGoesSlackWhereItWouldHaveToPush) {
  // With v² = 3.5 g at the bottom, that is 30° above the pivot, where v² = g / 2.
  Ran bob = run("simulation.dt = 0.002\n" + gravity + ball(0, -1, std::sqrt(3.5 * g), 0) +
                    rod("[0, 0]", "'p1'") + "slack = true",
                0.85);
  EXPECT_NEAR(bob.v().x, -std::sqrt(g / 2) / 2, 1e-3);
}

TEST_P(Linked, ARopeJerksTwoBallsToOneSpeed) {
  Ran pair = run(
      ball(0, 0, 0, 0, 0.1, 3) + ball(0.5, 0, 4, 0) + rod("'p1'", "'p2'") + "length = 1\nslack = true", 1);
  EXPECT_NEAR(pair.v(0).x, 1, 1e-12);
  EXPECT_NEAR(pair.v(1).x, 1, 1e-12);
  EXPECT_NEAR(pair.lane.energy().dissipated, 6, 1e-12);
}

TEST_P(Linked, ALongTrainOfUnequalMassesReboundsAsOneBody) {
  string train = plane(1, 0);
  for (int i = 0; i < 70; ++i) train += ball(0.2 + 0.3 * i, 0, -1, 0, 0.1, i % 2 == 0 ? 1 : 1000);
  for (int i = 1; i < 70; ++i) train += rod(fmt::format("'p{}'", i), fmt::format("'p{}'", i + 1));
  Ran shot = run(train, 0.4);
  EXPECT_NEAR(shot.v(69).x, 1, 1e-4);
  EXPECT_THAT(shot.lane.warnings(), ::testing::IsEmpty());
}

}  // namespace
}  // namespace phasebox::testing_support
