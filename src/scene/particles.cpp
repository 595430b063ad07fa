#include "scene/particles.hpp"

#include <charconv>
#include <glm/geometric.hpp>

#include "scene/generators.hpp"
#include "scene/kind.hpp"

namespace phasebox::scene {
namespace {

/// The first generator that `wanted` accepts; failing that, an empty one just past the last particle.
template <class Predicate>
Generated find_generator(const Scene& scene, const Predicate& wanted) {
  std::size_t first = scene.particles.size();
  for (const Kind& kind : kinds_of(scene)) {
    for (std::size_t i = 0; kind.named == Named::generator && i < kind.list.count(scene); ++i) {
      Generated group{&kind, i, kind.list.name(scene, i), first, kind.makes.count(scene, i)};
      if (wanted(group)) return group;
      first += group.count;
    }
  }
  return {.first = first};
}

}  // namespace

Generated generator_of(const Scene& scene, std::size_t particle) {
  return find_generator(scene, [&](const Generated& group) { return particle < group.first + group.count; });
}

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
  return group.name + "_" + std::to_string(index - group.first);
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
  if (index < scene.particles.size()) return scene.particles[index].color;
  const Generated group = generator_of(scene, index);
  return group.kind->makes.color(scene, group.index);
}

bool is_fixed(const Scene& scene, std::size_t index) {
  if (index < scene.particles.size()) return scene.particles[index].fixed;
  const Generated group = generator_of(scene, index);
  const Maker& maker = group.kind->makes;
  return maker.is_fixed != nullptr && maker.is_fixed(scene, group.index, index - group.first);
}

std::vector<Body> starting_bodies(const Scene& scene) {
  std::vector<Body> bodies;
  bodies.reserve(particle_count(scene));
  for (const Particle& p : scene.particles) {
    bodies.push_back({p.position, p.fixed ? Vec3{0} : p.velocity, p.mass, p.radius, p.fixed});
  }
  for (const Generated& group : generators(scene)) {
    if (!group.kind->makes.place(scene, group.index, bodies)) throw NoRoom(group.name, group.index);
  }
  return bodies;
}

double Link::rest_length(std::span<const Body> start) const {
  const auto place = [&](const End& end) { return end.particle ? start[*end.particle].position : end.point; };
  return length.value_or(glm::distance(place(from), place(to)));
}

}  // namespace phasebox::scene
