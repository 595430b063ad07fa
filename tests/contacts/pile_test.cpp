// Seeded random piles, with the books checked after every step. PHASEBOX_PILES=300 is the long mode.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "contacts/parts.hpp"

namespace phasebox::testing_support {
namespace {

constexpr double largest_radius = 0.05;

struct RandomPile {
  string text;
  string summary;
  double width = 0;
  double height = 0;  ///< Of the highest ball at the start.
  double mass = 0;
  bool settles = false;  ///< Every contact loses enough for it to be at rest within seconds.
};

string pile_walls(Dice& dice, double width, bool deep, bool funnel, const string& surface) {
  string walls;
  const auto half_space = [&](const Vec3& p, const Vec3& n) {
    walls += fmt::format("[[wall]]\npoint = [{}, {}, {}]\nnormal = [{}, {}, {}]\n{}\n", p.x, p.y, p.z, n.x,
                         n.y, n.z, surface);
  };
  if (dice.chance(0.5)) {
    walls += segment(0, 0, width, 0, surface) + segment(0, 0, 0, 999, surface) +
             segment(width, 0, width, 999, surface);
  } else {
    half_space({0, 0, 0}, {0, 1, 0});
    half_space({0, 0, 0}, {1, 0, 0});
    half_space({width, 0, 0}, {-1, 0, 0});
  }
  if (deep) {
    half_space({0, 0, 0}, {0, 0, 1});
    half_space({0, 0, width}, {0, 0, -1});
  }
  if (funnel) {
    const double mouth = dice.chance(0.5) ? 0 : dice.between(1, 4) * largest_radius;
    walls += segment(0, 0.3 + width / 2, width / 2 - mouth, 0.3, surface) +
             segment(width, 0.3 + width / 2, width / 2 + mouth, 0.3, surface);
  }
  return walls;
}

/// Balls dropped into a box that is narrow or wide, flat or deep, with or without a funnel.
RandomPile random_pile(Dice& dice, double most_balls) {
  const int count = static_cast<int>(dice.scale(30, most_balls));
  const bool deep = dice.chance(0.3);
  const bool funnel = dice.chance(0.3);
  const int across = static_cast<int>(deep ? dice.between(3, 7) : dice.scale(3 + count / 60.0, 30));
  const double cell = 2.4 * largest_radius;
  const auto restitution = [&] { return dice.chance(0.15) ? 1 : dice.chance(0.15) ? 0 : dice.between(0, 1); };
  const auto friction = [&] { return dice.chance(0.25) ? 0 : dice.scale(0.05, 2); };
  const std::array bounce{restitution(), restitution()};
  const std::array grip{friction(), friction()};
  const double mass_ratio = dice.chance(0.4) ? 1 : dice.scale(1, 100);
  const double size_ratio = dice.chance(0.4) ? 1 : dice.between(1, 2.5);

  RandomPile pile{.width = across * cell, .settles = std::max(bounce[0], bounce[1]) < 0.8 && grip[1] > 0.1};
  pile.summary =
      fmt::format("{} balls, {} across, deep {}, funnel {}, e {:.2} {:.2}, mu {:.2} {:.2}, masses {:.3}",
                  count, across, deep, funnel, bounce[0], bounce[1], grip[0], grip[1], mass_ratio);
  pile.text =
      gravity +
      fmt::format("contacts = {{particles = true, restitution = {}, friction = {}}}\n", bounce[0], grip[0]) +
      pile_walls(dice, pile.width, deep, funnel,
                 fmt::format("restitution = {}\nfriction = {}", bounce[1], grip[1]));
  for (int i = 0; i < count; ++i) {
    const auto place = [&](int index) { return (index + dice.between(0.43, 0.57)) * cell; };
    const double x = place(i % across);
    const double z = deep ? place(i / across % across) : 0;
    pile.height = place(i / (deep ? across * across : across)) + (funnel ? 0.3 + pile.width / 2 : 0);
    const double mass = dice.scale(1, mass_ratio);
    pile.mass += mass;
    pile.text += fmt::format("[[particle]]\nposition = [{}, {}, {}]\nmass = {}\nradius = {}\n", x,
                             pile.height, z, mass, largest_radius / dice.between(1, size_ratio));
  }
  return pile;
}

/// As a share of the smaller radius.
double deepest_overlap(const step::Lane& lane) {
  const physics::Model& model = lane.model();
  double deepest = 0;
  for (std::size_t i = 0; i < model.size(); ++i) {
    deepest = std::max(deepest, 1 - lane.position(i).y / model.radius(i));
    for (std::size_t j = 0; j < i; ++j) {
      const double depth =
          model.radius(i) + model.radius(j) - glm::distance(lane.position(i), lane.position(j));
      deepest = std::max(deepest, depth / std::min(model.radius(i), model.radius(j)));
    }
  }
  return deepest;
}

/// `may_gain` is the energy that the method itself may add in a step, for each unit of mass.
void check_pile(const RandomPile& pile, const string& method, scene::ContactMode mode, double may_gain) {
  SCOPED_TRACE(fmt::format("{}, {}, mode {}", pile.summary, method, static_cast<int>(mode)));
  Ran run(pile.text, 0, method, mode);
  const double until = 3 + 3 * std::sqrt(pile.height);
  step::Energy last = run.lane.energy();
  while (run.lane.step(until)) {
    const step::Energy now = run.lane.energy();
    ASSERT_LE(now.total, last.total + may_gain * pile.mass) << "t = " << run.state().t;
    ASSERT_GE(now.dissipated, last.dissipated) << "t = " << run.state().t;
    ASSERT_EQ(now.work, 0);
    last = now;
  }
  ASSERT_EQ(run.state().status, Status::ok) << run.state().message;
  for (std::size_t i = 0; i < run.lane.model().size() && mode != naive; ++i)
    ASSERT_TRUE(run.x(i).x > 0 && run.x(i).x < pile.width && run.x(i).y > 0) << "ball " << i;
  if (mode == naive) return;
  EXPECT_LT(deepest_overlap(run.lane), 0.05);
  if (method == "rk4") {
    EXPECT_LT(std::abs(last.error()), 0.01 * last.initial);
  }
  if (pile.settles) {
    EXPECT_LT(last.kinetic, 1e-4 * last.initial);
  }
}

std::uint64_t pile_count(std::uint64_t usual) {
  const char* const wanted = std::getenv("PHASEBOX_PILES");
  return wanted != nullptr ? std::stoull(wanted) : usual;
}

/// RK4 is exact in free fall. All that may be gained is what lifts each ball by the contact threshold.
constexpr double threshold_lift = g * 1e-4;

TEST(RandomPiles, SweptOnesOnlyLoseEnergyAndSettle) {
  for (std::uint64_t seed = 0; seed < pile_count(12); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    check_pile(random_pile(dice, 500), "rk4", swept, threshold_lift);
  }
}

TEST(RandomPiles, CautiousOnesOnlyLoseEnergyAndSettle) {
  for (std::uint64_t seed = 1000; seed < 1000 + pile_count(5); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    check_pile(random_pile(dice, 150), "rk4", caution, threshold_lift);
  }
}

TEST(RandomPiles, NoMethodAndNoModeMakesOneBurst) {
  const auto methods = integrators::builtin_methods();
  for (std::uint64_t seed = 0; seed < pile_count(methods.size()); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(2000 + seed);
    RandomPile pile = random_pile(dice, 60);
    const string& method = methods[seed % methods.size()].id;
    const scene::ContactMode mode = std::array{swept, caution, naive}[seed % 3];
    pile.settles = pile.settles && method != "euler";  // The energy it adds keeps balls hopping.
    // A first-order method misplaces a ball by up to a step's fall, and the naive mode lifts it by as much.
    check_pile(pile, method, mode, g * 0.01 * std::sqrt(2 * g * pile.height) / 4);
  }
}

}  // namespace
}  // namespace phasebox::testing_support
