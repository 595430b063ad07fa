#include "physics/contacts/overlaps.hpp"

#include <algorithm>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

/// Leaving one wall may enter another. Only a particle too big for its corner needs many rounds.
constexpr int most_wall_rounds = 8;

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
  rows_.clear();
  for (const Contact& contact : island) rows_.push_back(contact.at_rate(contact.gap));
  if (rows_.size() <= tolerance::most_exact_rows) {
    solver_.solve(rows_);
  } else {
    sweeps_.relax(rows_, {.tolerance = tolerance::negligible * deepest, .sweeps = 100});
  }
  give_pushes(rows_, mobility_, shifts);
  list_particles(island, particles_);
  // Between nearly parallel walls the way out seems to be far off, and the real walls end long before.
  const double furthest =
      (island.front().obstacle == Obstacle::particle ? 2 : tolerance::most_leverage) * total;
  const bool linear_enough =
      std::ranges::all_of(particles_, [&](auto i) { return glm::length(shifts[i]) <= furthest; }) &&
      std::ranges::all_of(island, [&](const Contact& contact) {
        return contact.shape == Contact::Shape::face || contact.two_sided ||
               glm::length(tangential(contact.relative(shifts), contact.normal)) <=
                   tolerance::flat_turn * contact.reach;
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
      if (contact.gap < 0) contact.give(-contact.gap / contact.response() * contact.normal, shifts);
    }
  }
}

bool Overlaps::slide_along_walls(std::uint32_t particle, const Vec3& from, double fraction, Vec3& to) {
  bool driven = false;
  for (int round = 0; round < most_wall_rounds; ++round) {
    rows_.clear();
    double deepest = 0;
    geometry_.walls_along(particle, Path::line(from, to), geometry_.threshold(), [&](std::uint32_t wall) {
      const Vec3 carried = geometry_.wall_pose(wall).position - geometry_.wall_pose(wall, fraction).position;
      const Contact ahead = geometry_.wall_ahead(particle, wall, from + carried, to);
      // It may sink a little. Beyond that it goes back to the depth that it had, which gives it no energy.
      const double start = geometry_.wall_contact(particle, wall, from + carried).gap;
      const double sink = geometry_.sink(ahead) / 2;
      const bool jammed = start < -3 * sink;
      const double room = ahead.clearance(to) - (jammed ? start : std::clamp(start, -0.99 * sink, 0.0));
      if (ahead.clearance(to) < (jammed ? start - geometry_.slop() / 8 : -sink))
        deepest = std::max(deepest, -room);
      driven = driven || carried != Vec3(0);
      rows_.push_back(ahead.at_rate(room));
    });
    if (deepest == 0) return true;
    solver_.solve(rows_);
    Vec3 shift(0);
    for (const Row& row : rows_) shift += mobility_.inverse_mass[particle] * row.whole_push();
    if (!(glm::length(shift) <= tolerance::most_leverage * deepest)) break;
    to += shift;
  }
  to = from;
  return !driven;
}

}  // namespace phasebox::physics
