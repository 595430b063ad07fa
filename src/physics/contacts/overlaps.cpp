#include "physics/contacts/overlaps.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace phasebox::physics {
namespace {

/// Leaving one wall may enter another. Only a particle too big for its corner needs many rounds.
constexpr int most_wall_rounds = 8;

/// Between nearly parallel walls the way out seems to be far off, and the real walls end long before. It is
/// trusted up to this many times the overlap, which is a corner of about one degree.
constexpr double furthest_way_out = 100;

}  // namespace

void Overlaps::leave_walls(std::uint32_t particle, Points x) {
  for (int round = 0; round < most_wall_rounds; ++round) {
    walls_.clear();
    geometry_.touching_walls(particle, x[particle], walls_);
    if (separate(walls_, x) == 0) return;
  }
}

double Overlaps::separate(Island island, Points x) {
  double deepest = 0;
  double total = 0;
  for (const Contact& contact : island) {
    deepest = std::max(deepest, -contact.gap);
    total += std::max(0.0, -contact.gap);
  }
  if (deepest <= geometry_.slop() / 4) return 0;

  // The smallest shifts that do it, weighted by mass, if the surfaces were flat.
  const Points shifts(shifts_);
  solver_.apply(island, [](const Contact& contact) { return contact.gap; }, shifts);
  list_particles(island, particles_);
  // Round surfaces are flat enough for that only while no normal turns by over 0.1 radians.
  const double furthest = (island.front().is_pair() ? 2 : furthest_way_out) * total;
  const bool linear_enough =
      std::ranges::all_of(particles_, [&](auto i) { return glm::length(shifts[i]) <= furthest; }) &&
      std::ranges::all_of(island, [&](const Contact& contact) {
        return contact.shape == Contact::Shape::face ||
               glm::length(tangential(contact.relative(shifts), contact.normal)) <= contact.reach / 10;
      });
  if (!linear_enough) separate_one_by_one(island, x);

  for (const std::uint32_t i : particles_) {
    x.set(i, geometry_.stop_at_walls(i, x[i], x[i] + shifts[i]));
    shifts.set(i, Vec3(0));
  }
  for (Contact& contact : island) contact.measure(contact.relative(x));
  return deepest;
}

/// Finds the shifts one contact at a time, following the surfaces as they curve. Slower to finish, but it
/// never goes far wrong.
void Overlaps::separate_one_by_one(Island island, ConstPoints x) {
  constexpr int sweeps = 30;  // What is left after these is taken up by the next step.
  const Points shifts(shifts_);
  for (const std::uint32_t i : particles_) shifts.set(i, Vec3(0));
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (Contact& contact : island) {
      contact.measure(contact.relative(x) + contact.relative(shifts));
      if (contact.gap < 0) contact.push(-contact.gap / contact.response() * contact.normal, shifts);
    }
  }
}

bool Overlaps::confine(std::uint32_t particle, const Vec3& from, double fraction, Vec3& to) {
  bool near_wall = false;
  const Vec3 move = glm::abs(to - from);
  geometry_.walls_in_reach(from,
                           geometry_.radius(particle) + move.x + move.y + move.z + geometry_.threshold(),
                           [&](std::uint32_t /*wall*/) { near_wall = true; });
  return !near_wall || slide_along_walls(particle, from, fraction, to);
}

bool Overlaps::slide_along_walls(std::uint32_t particle, const Vec3& from, double fraction, Vec3& to) {
  bool driven = false;
  for (int round = 0; round < most_wall_rounds; ++round) {
    rows_.clear();
    double deepest = 0;
    double inverse_mass = 0;
    geometry_.walls_in_reach(particle, Path::line(from, to), [&](std::uint32_t wall) {
      const Vec3 carried = geometry_.wall_pose(wall).position - geometry_.wall_pose(wall, fraction).position;
      const Contact ahead = geometry_.wall_ahead(particle, wall, from + carried, to);
      // It may sink a little. Beyond that it goes back to the depth that it had, which gives it no energy.
      const double start = geometry_.wall_contact(particle, wall, from + carried).gap;
      const double sink = geometry_.sink(ahead) / 2;
      const bool jammed = start < -3 * sink;
      const double room = ahead.clearance(to) - (jammed ? start : std::clamp(start, -0.99 * sink, 0.0));
      if (ahead.clearance(to) < (jammed ? start - geometry_.slop() / 8 : -sink)) {
        deepest = std::max(deepest, -room);
        driven = driven || carried != Vec3(0);
      }
      inverse_mass = ahead.inverse_mass;
      rows_.push_back(Row::of(ahead, room));
    });
    if (deepest == 0) return true;
    solver_.solve(rows_);
    Vec3 shift(0);
    for (const Row& row : rows_) shift += inverse_mass * row.whole_push();
    if (!(glm::length(shift) <= furthest_way_out * deepest)) break;
    to += shift;
  }
  to = from;
  return !driven;
}

}  // namespace phasebox::physics
