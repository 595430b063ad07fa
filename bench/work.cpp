#include "work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "elements/registry.hpp"
#include "physics/model.hpp"
#include "scene/document.hpp"
#include "step/lane.hpp"

namespace phasebox::bench {

std::string cloth_text(const Cloth& cloth) {
  return fmt::format(R"(
simulation = {{dt = {1}, methods = ["{2}"]}}
world = {{gravity = [0, -9.81]}}
view = {{orbit = true}}
[[grid]]
name = "cloth"
count = [{0}, {0}]
across = [0.01, 0, 0]
down = [0, 0, 0.01]
mass = 0.001
radius = 0.002
stiffness = {3}
damping = {4}
pin = "first-row"
)",
                     cloth.side, cloth.dt, cloth.method, cloth.stiffness, cloth.damping);
}

std::string gas_text(int discs, const std::string& method) {
  constexpr double radius = 0.01;
  const double side = radius * std::sqrt(discs * std::numbers::pi / 0.2);
  return fmt::format(R"(
simulation = {{dt = "1/480", methods = ["{5}"]}}
contacts = {{mode = "swept", particles = true}}
wall = [{{from = [0, 0], to = [{0}, 0]}}, {{from = [{0}, 0], to = [{0}, {0}]}},
        {{from = [{0}, {0}], to = [0, {0}]}}, {{from = [0, {0}], to = [0, 0]}}]
[[cloud]]
name = "gas"
count = {1}
min = [{3}, {3}]
max = [{4}, {4}]
radius = {2}
speed = 1
)",
                     side, discs, radius, 1.1 * radius, side - 1.1 * radius, method);
}

std::string one_mass_text() {
  return R"(
particle = [{position = [1.5, 0], velocity = [0, 1]}]
spring = [{from = "p1", to = [0, 0], stiffness = 40, rest_length = 1}]
)";
}

scene::Scene parse(const std::string& text) { return elements::read(text, "benchmark").scene(); }

scene::Scene spelled_out(const scene::Scene& scene, bool shuffled) {
  scene::Scene plain = scene;
  plain.grids.clear();
  plain.clouds.clear();
  plain.particles.clear();
  for (const scene::Body& body : scene::starting_bodies(scene)) {
    plain.particles.push_back({scene::particle_name(scene, plain.particles.size()), body.position,
                               body.velocity, body.mass, body.radius, body.fixed});
  }
  if (scene.grids.empty()) return plain;

  physics::for_each_spring(elements::make_model(scene)->patches(), [&](const physics::Spring& spring) {
    plain.springs.push_back(
        {{spring.from}, {spring.to}, spring.law.stiffness, spring.law.rest_length, spring.law.damping});
  });
  std::ranges::sort(plain.springs, {},
                    [](const scene::Spring& s) { return std::pair(s.from.particle, s.to.particle); });
  if (shuffled) std::ranges::shuffle(plain.springs, std::mt19937_64(1));
  return plain;
}

scene::Scene later(scene::Scene scene, int steps) {
  step::Lane lane(elements::make_model(scene), scene.lanes.front());
  for (int i = 0; i < steps; ++i) lane.step();
  for (std::size_t i = 0; i < scene.particles.size(); ++i) {
    scene.particles[i].position = lane.position(i);
    scene.particles[i].velocity = lane.model().velocity(lane.state().u, i);
  }
  return scene;
}

}  // namespace phasebox::bench
