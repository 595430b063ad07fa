// Seeded random chains of rods and ropes among rough and shaking walls, with the ledger checked after every
// step. PHASEBOX_LINKAGES=2000 is the long mode, PHASEBOX_FIRST its first seed, and PHASEBOX_SHOW prints the
// scenes.

#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "contacts/parts.hpp"

namespace phasebox::testing_support {
namespace {

struct RandomLinkage {
  string text;
  double mass = 0;
  bool driven = false;  ///< Something moves by a formula, and so may crush.
};

string random_surface(Dice& dice, bool shakes) {
  string text = fmt::format("restitution = {}\nfriction = {}\n", dice.chance(0.2) ? 0 : dice.between(0, 0.9),
                            dice.chance(0.2) ? 0 : dice.scale(0.1, 1.5));
  if (!shakes) return text;
  const string swing = fmt::format("'{}*(1 - cos({}*t))'", dice.between(0.02, 0.1), dice.between(2, 10));
  return text + (dice.chance(0.5) ? "motion = [0, " + swing + "]\n" : "motion = [" + swing + ", 0]\n");
}

/// A chain that is thrown into a corner or a bowl. It may hang from a pivot, and there may be loose balls.
RandomLinkage random_linkage(Dice& dice, bool with_ropes) {
  RandomLinkage made{.text = gravity};
  if (dice.chance(0.4))
    made.text += fmt::format("contacts = {{particles = true, restitution = 0.5, friction = {}}}\n",
                             dice.chance(0.5) ? 0 : 0.4);
  const std::size_t beads = dice.chance(0.15) ? 20 + dice.below(30) : 1 + dice.below(5);
  const std::size_t loose = dice.chance(0.3) ? dice.below(6) : 0;
  const double spacing = 1.6 / static_cast<double>(beads);
  const auto add_ball = [&](double x, double y, double radius) {
    const double mass = dice.chance(0.5) ? 1 : dice.between(1, 5);
    made.mass += mass;
    made.text += ball(x, y, dice.between(-2, 1), dice.between(-1, 1), radius, mass);
  };
  for (std::size_t i = 0; i < beads; ++i) {
    add_ball(0.4 + spacing * static_cast<double>(i), 0.9 + std::min(spacing, 0.5) * dice.between(-0.8, 0.8),
             std::min(0.1, spacing / 4));
  }
  for (std::size_t i = 0; i < loose; ++i) add_ball(0.4 + 0.3 * static_cast<double>(i), 1.7, 0.1);

  const auto join = [&](const string& from, std::size_t to) {
    made.text += fmt::format("[[rod]]\nfrom = {}\nto = 'p{}'\n", from, to);
    if (with_ropes && dice.chance(0.5)) made.text += "slack = true\n";
  };
  for (std::size_t i = 1; i < beads; ++i) join(fmt::format("'p{}'", i), i + 1);
  const bool carried = dice.chance(0.3);
  if (carried) {
    made.text += fmt::format("[[particle]]\nname = 'hand'\nradius = 0\npath = ['1.2 + 0.3*sin({}*t)', 2.1]\n",
                             dice.between(1, 4));
  }
  if (carried || beads == 1 || dice.chance(0.2)) join(carried ? "'hand'" : "[1.2, 2.1]", beads);

  const bool shakes = dice.chance(0.5);
  if (dice.chance(0.25)) {
    made.text +=
        "[[wall]]\ncenter = [1.2, 1.4]\nradius = 1.4\ninside = true\n" + random_surface(dice, shakes);
  } else {
    made.text += plane(0, 1, random_surface(dice, shakes));
    made.text += dice.chance(0.5) ? plane(1, 0, random_surface(dice, false))
                                  : segment(0, -9, 0, 9, random_surface(dice, false));
  }
  made.driven = carried || shakes;
  return made;
}

std::uint64_t from_environment(const char* name, std::uint64_t usual) {
  const char* const wanted = std::getenv(name);
  return wanted != nullptr ? std::stoull(wanted) : usual;
}

void check_linkage(std::uint64_t seed, bool with_ropes) {
  constexpr std::array methods{"rk4",    "rattle",    "dopri5",           "verlet", "backward-euler", "xpbd",
                               "gauss4", "trapezoid", "symplectic-euler", "rk4",    "baraff-witkin"};
  Dice dice(seed);
  const RandomLinkage linkage = random_linkage(dice, with_ropes);
  const string method = methods[seed % methods.size()];
  const scene::ContactMode mode = dice.chance(0.5) ? caution : swept;
  SCOPED_TRACE(fmt::format("seed {}, {}, {}", seed, method, mode == caution ? "caution" : "swept"));
  const string text =
      (linkage.mass > 25 ? "simulation.dt = 0.001\n" : "simulation.dt = 0.005\n") + linkage.text;
  if (std::getenv("PHASEBOX_SHOW") != nullptr) fmt::print("{}", text);
  Ran run(text, 0, method, mode);

  // What it takes to lift everything to the top of the scene.
  const double size = linkage.mass * g * 2;
  double dissipated = 0;
  double error = 0;
  while (run.lane.step(linkage.mass > 25 ? 0.8 : 2)) {
    const step::Energy now = run.lane.energy();
    const double t = run.state().t;
    ASSERT_GE(now.dissipated, dissipated) << "t = " << t;
    dissipated = now.dissipated;
    ASSERT_LT(std::abs(now.work), linkage.driven ? 10 * size : 1e-9) << "t = " << t;
    // A first-order method can blow a whipping chain up by itself, though not in one step.
    if (run.lane.method().order == 1) {
      ASSERT_LT(std::abs(now.error() - std::exchange(error, now.error())), size) << "t = " << t;
      if (error > size / 4) return;
    } else {
      ASSERT_LT(std::abs(now.error()), 0.05 * (size + std::abs(now.work))) << "t = " << t;
    }
    if (method != "xpbd") {
      ASSERT_LT(run.lane.constraint_error().value_or(0), 1e-8) << "t = " << t;
    }
    ASSERT_LT(run.trials(), 30'000U) << "t = " << t;
  }
  if (!run.lane.running()) {
    EXPECT_THAT(run.state().message, ::testing::HasSubstr("crushed"));
    EXPECT_TRUE(linkage.driven) << run.state().message;
  }
}

void check_linkages(std::uint64_t offset, bool with_ropes) {
  const std::uint64_t first = from_environment("PHASEBOX_FIRST", offset);
  for (std::uint64_t i = 0; i < from_environment("PHASEBOX_LINKAGES", 66); ++i)
    check_linkage(first + i, with_ropes);
}

TEST(RandomLinkages, OfRodsKeepTheirBooks) { check_linkages(0, false); }
TEST(RandomLinkages, WithRopesKeepTheirBooks) { check_linkages(100'000, true); }

}  // namespace
}  // namespace phasebox::testing_support
