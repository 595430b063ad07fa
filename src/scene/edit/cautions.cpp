#include "scene/edit/cautions.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

/// "bob.x - 2", with no "- -2" and no "- 0".
std::string minus_number(const std::string& term, double value) {
  if (value == 0) return term;
  return fmt::format("{} {} {:.9g}", term, value > 0 ? '-' : '+', std::abs(value));
}

/// One coordinate of the particle, as the wall sees it.
std::string seen_from(const Wall& wall, const std::string& particle, int axis) {
  const std::string own = particle + '.' + "xyz"[axis];
  const bool moves = wall.motion && (*wall.motion)[axis] != "0";
  return moves ? fmt::format("({} - ({}))", own, (*wall.motion)[axis]) : own;
}

std::string gap_to_plane(const Wall& wall, const std::string& particle, const Vec3& normal,
                         double clearance) {
  std::string sum;
  for (int axis = 0; axis < 3; ++axis) {
    const double weight = std::abs(normal[axis]);
    if (weight == 0) continue;
    sum += normal[axis] < 0 ? (sum.empty() ? "-" : " - ") : (sum.empty() ? "" : " + ");
    sum += (weight == 1 ? "" : fmt::format("{:.9g}*", weight)) + seen_from(wall, particle, axis);
  }
  return minus_number(sum, glm::dot(normal, wall.from) + clearance);
}

std::string distance_to_centre(const Wall& wall, const std::string& particle) {
  const auto along = [&](int axis) { return minus_number(seen_from(wall, particle, axis), wall.from[axis]); };
  const std::string flat = fmt::format("hypot({}, {})", along(0), along(1));
  return wall.radius ? fmt::format("hypot({}, {})", flat, along(2)) : flat;
}

}  // namespace

std::vector<CautionOffer> cautions_at(const Scene& scene, std::uint32_t particle, const Vec3& place) {
  const std::string name = particle_name(scene, particle);
  std::vector<CautionOffer> offers{
      {fmt::format("{} passes y = {:.9g}", name, place.y), "height", minus_number(name + ".y", place.y)},
      {fmt::format("{} passes x = {:.9g}", name, place.x), "place", minus_number(name + ".x", place.x)}};
  if (!scene.tracers) offers.push_back({name + " is highest or lowest", "turn", name + ".vy"});
  return offers;
}

CautionOffer caution_near(const Scene& scene, std::uint32_t particle, const Wall& wall, double margin) {
  const std::string name = particle_name(scene, particle);
  const Body start = starting_bodies(scene).at(particle);
  const double clearance = start.radius + wall.thickness / 2 + margin;
  CautionOffer offer{fmt::format("{} comes within {:.3g} of it", name, margin), "near"};
  if (wall.normal) {
    offer.expression = gap_to_plane(wall, name, *wall.normal, clearance);
  } else if (wall.inside) {
    offer.expression =
        fmt::format("{:.9g} - {}", wall.radius.value_or(0) - clearance, distance_to_centre(wall, name));
  } else if (const Vec3 across(wall.from.y - wall.to.y, wall.to.x - wall.from.x, 0);
             !wall.radius && across != Vec3(0)) {
    const double side = std::copysign(1.0, glm::dot(across, start.position - wall.from));
    offer.expression = gap_to_plane(wall, name, side * across / glm::length(across), clearance);
  } else {
    offer.expression = minus_number(distance_to_centre(wall, name), wall.radius.value_or(0) + clearance);
  }
  return offer;
}

}  // namespace phasebox::scene
