#include "scene/size.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <vector>

#include "scene/kind.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

constexpr double usual_threshold = 1e-4;
constexpr double rounding = 1e-14;

/// A particle, or all those of a generator.
struct Group {
  Vec3 place;
  double width;
  double radius;
  Vec3 velocity{0};
};

std::vector<Group> moving_groups(const Scene& scene) {
  std::vector<Group> groups;
  for (const Particle& particle : scene.particles) {
    if (!particle.fixed) groups.push_back({particle.position, 0, particle.radius, particle.velocity});
  }
  for (const Grid& grid : scene.grids) {
    const Vec3 diagonal = (grid.count[0] - 1.0) * grid.across + (grid.count[1] - 1.0) * grid.down;
    groups.push_back({grid.origin, glm::length(diagonal), grid.radius});
  }
  for (const Cloud& cloud : scene.clouds)
    groups.push_back({cloud.min, glm::distance(cloud.min, cloud.max), cloud.radius});
  for (const Emitter& emitter : scene.emitters)
    groups.push_back({emitter.position, glm::length(emitter.velocity) * emitter.lifetime, emitter.radius});
  return groups;
}

double room_around(const Group& group, const Scene& scene) {
  double room = std::max(group.width, 2 * group.radius);
  for (const Wall& wall : scene.walls) {
    const Vec3 offset = group.place - wall.from;
    const double distance = wall.normal ? std::abs(glm::dot(offset, *wall.normal))
                                        : glm::length(offset) + wall.radius.value_or(0);
    if (distance > rounding * (glm::length(group.place) + glm::length(wall.from)))
      room = std::max(room, distance);
  }
  if (!scene.walls.empty() || group.width > 0) return room;
  double nearest = HUGE_VAL;
  for (const Particle& other : scene.particles) {
    if (other.position != group.place)
      nearest = std::min(nearest, glm::distance(other.position, group.place));
  }
  return std::isfinite(nearest) ? std::max(room, nearest) : room;
}

/// Where walls and neighbours tell no size, as for a ball on a rope or a point on a floor: the first rod's or
/// rope's length, or else how far gravity lets a particle fly.
double reach_of(const Scene& scene) {
  const auto place = [&](const End& end) {
    return end.particle && *end.particle < scene.particles.size() ? scene.particles[*end.particle].position
                                                                  : end.point;
  };
  for (const Kind& kind : kinds_of(scene)) {
    if (kind.link == nullptr || kind.constrains == nullptr || kind.list.count(scene) == 0) continue;
    const Link link = kind.link(scene, 0);
    return link.length.value_or(glm::distance(place(link.from), place(link.to)));
  }
  double speed = 0;
  for (const Group& group : moving_groups(scene)) speed = std::max(speed, glm::length(group.velocity));
  return scene.walls.empty() ? 0 : speed * speed / glm::length(scene.world.gravity);
}

}  // namespace

double threshold_for(double size) {
  constexpr double least_usual = 1e-2;
  constexpr double most_usual = 1e4;
  if (!(size > 0) || !std::isfinite(size) || (size >= least_usual && size <= most_usual))
    return usual_threshold;
  const double scale = size < least_usual ? size : size / most_usual;
  return std::max(std::pow(10.0, std::floor(std::log10(scale)) - 4), 1e-300);
}

std::optional<double> room_of(const Scene& scene) {
  if (scene.walls.empty() && !scene.contacts.particles) return std::nullopt;
  const std::vector<Group> groups = moving_groups(scene);
  constexpr std::size_t most_looked_at = 64;
  std::vector<double> rooms;
  for (std::size_t i = 0; i < groups.size(); i += 1 + groups.size() / most_looked_at) {
    if (const double room = room_around(groups[i], scene); room > 0) rooms.push_back(room);
  }
  if (rooms.empty()) return std::nullopt;
  std::ranges::sort(rooms);
  return rooms[(rooms.size() - 1) / 2];
}

double default_contact_threshold(const Scene& scene) {
  const std::optional<double> room = room_of(scene);
  double threshold = threshold_for(room ? *room : reach_of(scene));
  // A marble in a very large hall is still a marble.
  for (const Group& group : moving_groups(scene)) {
    if (group.radius > 0) threshold = std::min(threshold, std::max(usual_threshold, 1e-3 * group.radius));
  }
  return threshold;
}

}  // namespace phasebox::scene
