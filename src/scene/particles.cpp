#include "scene/particles.hpp"

#include <charconv>
#include <stdexcept>

#include "scene/cloud.hpp"
#include "scene/generators.hpp"

namespace phasebox::scene {
namespace {

std::size_t size_of(const Grid& grid) { return std::size_t{grid.count[0]} * grid.count[1]; }
std::size_t size_of(const Cloud& cloud) { return cloud.count; }
std::size_t size_of(const Emitter& emitter) { return emitter.count; }

/// The first generator that `wanted` accepts; failing that, an empty one just past the last particle.
template <class Predicate>
Generated find_generator(const Scene& scene, const Predicate& wanted) {
  Generated group{.first = scene.particles.size()};
  const auto search = [&](const auto& all) {
    for (const auto& each : all) {
      group = {each.name, group.first + group.count, size_of(each), each.color};
      if (wanted(group)) return true;
    }
    return false;
  };
  if (search(scene.grids) || search(scene.clouds) || search(scene.emitters)) return group;
  return {.first = group.first + group.count};
}

Generated generator_of(const Scene& scene, std::size_t index) {
  return find_generator(scene, [&](const Generated& group) { return index < group.first + group.count; });
}

bool is_pinned(const Grid& grid, std::size_t index) {
  switch (grid.pin) {
    case Pin::first: return index == 0;
    case Pin::corners: return index == 0 || index + 1 == grid.count[0];
    case Pin::first_row: return index < grid.count[0];
    default: return false;
  }
}

std::vector<Body> bodies_before_clouds(const Scene& scene) {
  std::vector<Body> bodies;
  bodies.reserve(particle_count(scene));
  for (const Particle& p : scene.particles) {
    bodies.push_back({p.position, p.fixed ? Vec3{0} : p.velocity, p.mass, p.radius, p.fixed});
  }
  for (const Grid& grid : scene.grids) {
    for (std::size_t j = 0; j < grid.count[1]; ++j) {
      for (std::size_t i = 0; i < grid.count[0]; ++i) {
        const std::size_t index = j * grid.count[0] + i;
        const Vec3 place =
            grid.origin + static_cast<double>(i) * grid.across + static_cast<double>(j) * grid.down;
        const Start start = grid.state.empty() ? Start{place, grid.velocity} : grid.state[index];
        const bool pinned = is_pinned(grid, index);
        bodies.push_back({start.position, pinned ? Vec3{0} : start.velocity, grid.mass, grid.radius, pinned});
      }
    }
  }
  return bodies;
}

}  // namespace

std::vector<Generated> generators(const Scene& scene) {
  std::vector<Generated> all;
  find_generator(scene, [&](const Generated& group) {
    all.push_back(group);
    return false;
  });
  return all;
}

std::size_t particle_count(const Scene& scene) {
  return find_generator(scene, [](const Generated&) { return false; }).first;
}

std::string particle_name(const Scene& scene, std::size_t index) {
  if (index < scene.particles.size()) return scene.particles[index].name;
  const Generated group = generator_of(scene, index);
  return std::string(group.name) + "_" + std::to_string(index - group.first);
}

std::optional<std::uint32_t> find_generated(const Scene& scene, std::string_view name) {
  const std::size_t bar = name.rfind('_');
  if (bar == std::string_view::npos) return std::nullopt;
  const std::string digits(name.substr(bar + 1));
  std::size_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  const Generated group =
      find_generator(scene, [&](const Generated& g) { return g.name == name.substr(0, bar); });
  if (number >= group.count || digits != std::to_string(number)) return std::nullopt;
  return static_cast<std::uint32_t>(group.first + number);
}

Member split_member(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? Member{"", name} : Member{name.substr(0, dot), name.substr(dot + 1)};
}

std::optional<std::uint32_t> find_particle(const Scene& scene, std::string_view name) {
  if (const auto generated = find_generated(scene, name)) return generated;
  for (std::uint32_t i = 0; i < scene.particles.size(); ++i) {
    if (scene.particles[i].name == name) return i;
  }
  return std::nullopt;
}

std::optional<Color> particle_color(const Scene& scene, std::size_t index) {
  return index < scene.particles.size() ? scene.particles[index].color : generator_of(scene, index).color;
}

bool is_fixed(const Scene& scene, std::size_t index) {
  if (index < scene.particles.size()) return scene.particles[index].fixed;
  index -= scene.particles.size();
  for (const Grid& grid : scene.grids) {
    if (index < size_of(grid)) return is_pinned(grid, index);
    index -= size_of(grid);
  }
  return false;
}

std::optional<std::size_t> unplaceable_cloud(const Scene& scene) {
  if (scene.clouds.empty()) return std::nullopt;
  for (std::size_t i = 0; i < scene.clouds.size(); ++i) {
    if (is_overcrowded(scene.clouds[i], std::span(scene.clouds).first(i))) return i;
  }
  const bool alone = scene.clouds.size() == 1 && scene.particles.empty() && scene.grids.empty();
  if (alone && scene.clouds[0].count <= cloud_capacity(scene.clouds[0])) return std::nullopt;
  std::vector<Body> bodies = bodies_before_clouds(scene);
  for (std::size_t i = 0; i < scene.clouds.size(); ++i) {
    if (!place_cloud(scene.clouds[i], bodies)) return i;
  }
  return std::nullopt;
}

std::vector<Body> starting_bodies(const Scene& scene) {
  std::vector<Body> bodies = bodies_before_clouds(scene);
  for (const Cloud& cloud : scene.clouds) {
    if (!place_cloud(cloud, bodies)) throw std::invalid_argument("the cloud " + cloud.name + " does not fit");
  }
  for (const Emitter& emitter : scene.emitters) {
    bodies.insert(bodies.end(), emitter.count, {emitter.position, Vec3{0}, emitter.mass, emitter.radius});
  }
  return bodies;
}

}  // namespace phasebox::scene
