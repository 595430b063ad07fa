// Seeded random closed boxes. PHASEBOX_BOXES=2000 is the long mode.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "contacts/parts.hpp"
#include "elements/registry.hpp"

namespace phasebox::testing_support {
namespace {

std::uint64_t box_count() {
  const char* const wanted = std::getenv("PHASEBOX_BOXES");
  return wanted != nullptr ? std::stoull(wanted) : 40;
}

/// A star-shaped room of thin walls, with sharp corners both ways, and some balls around its centre.
scene::Scene random_box(Dice& dice, bool elastic) {
  scene::Scene scene;
  const double size = dice.scale(0.1, 100);
  const std::size_t sides = 4 + dice.below(7);
  std::vector<Vec3> corners;
  for (std::size_t i = 0; i < sides; ++i) {
    const double turns = (static_cast<double>(i) + dice.between(0, 0.3)) / static_cast<double>(sides);
    corners.push_back(size * dice.between(0.3, 1) * Dice::at_angle(2 * std::numbers::pi * turns));
  }
  for (std::size_t i = 0; i < sides; ++i) {
    scene.walls.push_back({.name = "wall",
                           .from = corners[i],
                           .to = corners[(i + 1) % sides],
                           .thickness = dice.chance(0.7) ? 0 : 0.02 * size,
                           .restitution = elastic || dice.chance(0.3) ? 1 : dice.between(0, 1),
                           .friction = elastic || dice.chance(0.5) ? 0 : dice.between(0, 1)});
  }
  const double speed = size * dice.scale(0.1, 1000);
  const std::size_t balls = 1 + dice.below(6);
  for (std::size_t i = 0; i < balls; ++i) {
    scene.particles.push_back({.name = fmt::format("p{}", i),
                               .position = 0.08 * size * Dice::at_angle(static_cast<double>(i)),
                               .velocity = speed * dice.between(0, 1) * dice.direction(),
                               .mass = dice.scale(1, 1000),
                               .radius = dice.chance(0.2) ? 0 : size * dice.scale(0.001, 0.035)});
  }
  if (!elastic) scene.world.gravity = size * dice.scale(1, 100) * dice.direction();
  scene.contacts = {.threshold = size * dice.scale(1e-6, 1e-3),
                    .particles = dice.chance(0.7),
                    .restitution = elastic ? 1 : dice.between(0, 1)};
  const auto methods = integrators::builtin_methods();
  scene.lanes = {{.method = methods[dice.below(methods.size())].id,
                  .dt = dice.scale(1e-3, 0.1),
                  .contacts = dice.chance(0.5) ? scene::ContactMode::caution : scene::ContactMode::swept}};
  return scene;
}

/// By counting the walls that a ray crosses.
bool inside(const scene::Scene& scene, const Vec3& p) {
  bool odd = false;
  for (const scene::Wall& wall : scene.walls) {
    const Vec3& a = wall.from;
    const Vec3& b = wall.to;
    if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)) odd = !odd;
  }
  return odd;
}

void check_box(std::uint64_t seed, bool elastic) {
  Dice dice(seed);
  const auto model = elements::make_model(random_box(dice, elastic));
  const scene::Lane& settings = model->scene().lanes.front();
  SCOPED_TRACE(
      fmt::format("seed {}, {}, mode {}", seed, settings.method, static_cast<int>(settings.contacts)));
  double fastest = 0;
  for (const scene::Particle& particle : model->scene().particles)
    fastest = std::max(fastest, glm::length(particle.velocity));
  const double crossing_time = glm::length(model->scene().walls.front().from) / fastest;
  const double until = std::clamp(100 * crossing_time, 2 * settings.dt, 200 * settings.dt);

  step::Lane lane(model, settings);
  step::Lane twin(model, settings);
  while (lane.step(until)) {
    twin.step(until);
    ASSERT_EQ(lane.state().u, twin.state().u);
    for (std::size_t i = 0; i < model->size(); ++i) {
      ASSERT_TRUE(inside(model->scene(), lane.position(i)))
          << "particle " << i << " at t = " << lane.state().t;
    }
  }
  EXPECT_EQ(lane.state().t, until) << lane.state().message;
  if (elastic && !lane.method().position_based) {
    EXPECT_NEAR(lane.energy().total / lane.energy().initial, 1, 1e-9);
  }
}

TEST(RandomBoxes, ElasticOnesKeepTheirParticlesAndTheirEnergy) {
  for (std::uint64_t seed = 0; seed < box_count(); ++seed) check_box(seed, true);
}

TEST(RandomBoxes, RoughOnesUnderGravityKeepTheirParticles) {
  for (std::uint64_t seed = 0; seed < box_count(); ++seed) check_box(seed + 1'000'000, false);
}

TEST(RandomBoxes, PilesInRoughValleysNeverBurst) {
  for (std::uint64_t seed = 0; seed < box_count(); ++seed) {
    Dice dice(seed);
    scene::Scene scene;
    scene.world.gravity = {0, -10, 0};
    scene.contacts.particles = true;
    scene.contacts.restitution = 0;
    const double friction = dice.scale(0.1, 2);
    for (const double side : {-3, 3}) {
      scene.walls.push_back(
          {.name = "wall", .to = {side, dice.between(2, 6), 0}, .restitution = 0, .friction = friction});
    }
    for (std::size_t i = 4 + dice.below(8); i > 0; --i) {
      scene.particles.push_back({.name = fmt::format("p{}", i),
                                 .position = {dice.between(-0.2, 0.2), 0.4 + 0.3 * static_cast<double>(i), 0},
                                 .mass = dice.chance(0.2) ? 20.0 : 1.0,
                                 .radius = dice.between(0.05, 0.12)});
    }
    step::Lane lane(elements::make_model(scene), {});
    lane.run_until(2);
    ASSERT_TRUE(lane.running()) << seed;
    ASSERT_LT(std::abs(lane.energy().error()), 0.1 * lane.energy().initial) << seed;
  }
}

TEST(RandomBoxes, CollisionsKeepMomentum) {
  for (std::uint64_t seed = 0; seed < box_count(); ++seed) {
    Dice dice(seed);
    scene::Scene scene = random_box(dice, seed % 2 == 0);
    scene.walls.clear();
    scene.world.gravity = Vec3(0);
    scene.contacts.particles = true;
    Vec3 momentum(0);
    double scale = 0;
    for (scene::Particle& particle : scene.particles) {
      particle.velocity = -dice.between(5, 6) * particle.position;
      momentum += particle.mass * particle.velocity;
      scale += particle.mass * glm::length(particle.velocity);
    }
    Ran meeting(elements::make_model(scene), 0.5);
    for (std::size_t i = 0; i < scene.particles.size(); ++i)
      momentum -= scene.particles[i].mass * meeting.v(i);
    EXPECT_LT(glm::length(momentum), 1e-11 * scale) << "seed " << seed;
  }
}

}  // namespace
}  // namespace phasebox::testing_support
