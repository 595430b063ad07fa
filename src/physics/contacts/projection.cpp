#include "physics/contacts/projection.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "physics/rows/energy.hpp"

namespace phasebox::physics {
namespace {

/// A chain on a floor can be solved exactly at any length, but not a heap.
bool is_a_heap(std::span<const Row> rows) {
  return std::cmp_greater(std::ranges::count_if(rows, &RowId::is_collision), tolerance::most_exact_rows);
}

}  // namespace

/// Finds the changes that the rows ask for. False if they are wedged.
bool Projection::solve(std::span<const std::uint32_t> particles, double scale, bool roughly) {
  if (roughly) {
    for (Row& row : rows_) row.push = 0;
    sweeps_.relax(
        rows_, particles,
        {.tolerance = tolerance::negligible * scale, .sweeps = tolerance::projection_sweeps, .exact = false});
  } else {
    exact_.solve(rows_);
  }
  const Points changes(changes_);
  for (const std::uint32_t i : particles) changes.set(i, Vec3(0));
  for (const Row& row : rows_) {
    for (const std::uint32_t i : {row.particle, row.second()}) changes.set(i, Vec3(0));
  }
  give_pushes(rows_, geometry_.mobility(), changes);
  return !is_crushed(work_against(rows_), particles, geometry_.mobility(), changes, scale);
}

/// Newton's method on the gaps.
double Projection::positions(Island& island, Points x) {
  double size = geometry_.threshold();
  for (const std::uint32_t i : island.particles) size = std::max(size, glm::length(x[i]));
  double undone = 0;
  double last_misfit = HUGE_VAL;
  for (int iteration = 0; iteration < tolerance::newton_iterations; ++iteration) {
    double overlap = 0;
    double misfit = 0;
    double total = 0;
    rows_.clear();
    for (const Contact& contact : island.contacts) {
      const double error = contact.two_sided ? std::abs(contact.gap) : std::max(-contact.gap, 0.0);
      double& worst = contact.is_tie() ? misfit : overlap;
      worst = std::max(worst, error);
      total += error;
      rows_.push_back(contact.at_rate(contact.gap));
    }
    const bool stagnates = misfit > std::exchange(last_misfit, misfit) / 2;
    const bool fits = misfit <= (stagnates ? tolerance::loose_fit : tolerance::close_fit) * size;
    const bool clear = overlap <= tolerance::cleared * geometry_.slop();
    if (fits && clear) break;
    // What cannot be solved exactly, or has no room, keeps the overlaps that some sweeps leave.
    const bool roughly = is_a_heap(rows_) || !solve(island.particles, total, false);
    if (roughly && !solve(island.particles, total, true) && clear) break;
    shift(island, roughly ? overlap + misfit : total, x);
    for (Contact& contact : island.contacts) {
      if (roughly && !contact.two_sided && contact.gap < 0) contact.zero_gap();
    }
    undone = std::max({undone, overlap, misfit});
  }
  return undone;
}

/// The changes took the surfaces to be flat. They are followed only as far as a round one's curve matters
/// less than the error, and up to any wall.
void Projection::shift(Island& island, double error, Points x) {
  const Points changes(changes_);
  double share = 1;
  for (const Contact& contact : island.contacts) {
    if (contact.shape == Contact::Shape::face || contact.two_sided || contact.reach <= 0) continue;
    const double aside = glm::length(tangential(contact.relative(changes), contact.normal));
    share = std::min(share, std::sqrt(error * contact.reach) / aside);
  }
  for (const std::uint32_t i : island.particles) {
    const std::optional<RowId> wall = geometry_.move(i, x[i] + share * changes[i], x);
    if (wall && std::ranges::none_of(island.contacts, [&](const RowId& id) { return id == *wall; }))
      island.contacts.push_back(geometry_.contact(*wall, x));
  }
  geometry_.measure(island.contacts, x);
}

double Projection::velocities(const Island& island, Points v) {
  rows_.clear();
  double fastest = 0;
  for (const Contact& contact : island.contacts) {
    const double speed = contact.parting_speed(v);
    const bool open = !contact.two_sided && contact.gap >= geometry_.threshold();
    fastest = std::max({fastest, glm::length(v[contact.particle]), glm::length(v[contact.second()])});
    // A contact that is closing is about to be hit.
    if (!open) rows_.push_back(contact.at_rate(contact.two_sided ? speed : std::max(speed, 0.0)));
  }
  if (std::ranges::none_of(rows_, &Row::two_sided) || !solve(island.particles, fastest, is_a_heap(rows_)))
    return 0;
  give_pushes(rows_, geometry_.mobility(), v);
  double work = 0;
  for (auto row = rows_.begin(); const Contact& contact : island.contacts) {
    if (row != rows_.end() && RowId(contact) == *row) work += glm::dot(row++->whole_push(), contact.drive(v));
  }
  return work;
}

void Projection::leave_walls(std::uint32_t particle, Points x, std::vector<Contact>& out) {
  island_.clear();
  island_.particles.push_back(particle);
  geometry_.touching_walls(particle, x[particle], island_.contacts);
  positions(island_, x);
  std::ranges::copy_if(island_.contacts, std::back_inserter(out),
                       [&](const Contact& wall) { return wall.gap < geometry_.threshold(); });
}

double Projection::restore_linkages(ConstPoints before, Points x, Points v) {
  double work = 0;
  for (const Linkage& linkage : geometry_.linkages().all()) {
    if (std::ranges::all_of(linkage.particles, [&](std::uint32_t i) { return x[i] == before[i]; })) continue;
    island_.clear();
    geometry_.append_ties(linkage, before, HUGE_VAL, island_.contacts);
    geometry_.measure(island_.contacts, x);
    for (const std::uint32_t i : linkage.particles) {
      if (!geometry_.mobility().moves(i)) continue;
      island_.particles.push_back(i);
      geometry_.touching_walls(i, x[i], island_.contacts);
    }
    // To lift what has sunk into a wall would give it energy.
    for (Contact& contact : island_.contacts) {
      if (contact.is_wall() && contact.gap < 0) contact.zero_gap();
    }
    positions(island_, x);
    work += velocities(island_, v);
  }
  return work;
}

bool Projection::confine(std::uint32_t particle, const Vec3& from, double fraction, Vec3& to) {
  bool driven = false;
  for (int round = 0; round < tolerance::confining_rounds; ++round) {
    rows_.clear();
    double deepest = 0;
    geometry_.walls_along(particle, Path::line(from, to), geometry_.threshold(), [&](std::uint32_t wall) {
      const Contact ahead = geometry_.wall_ahead(on_wall(particle, wall), from, fraction, to);
      // It may sink a little. Beyond that it goes back to the depth that it had, which gives it no energy.
      const double sink = geometry_.sink(ahead) / 2;
      const bool jammed = ahead.gap < -tolerance::jammed_depth * sink;
      const double room = ahead.clearance(to) - (jammed ? ahead.gap : std::clamp(ahead.gap, -sink, 0.0));
      if (ahead.clearance(to) < (jammed ? ahead.gap : -sink) - tolerance::jammed * geometry_.slop())
        deepest = std::max(deepest, -room);
      driven = driven || geometry_.track(wall).range() > 0;
      rows_.push_back(ahead.at_rate(room));
    });
    if (deepest == 0) return true;
    if (!solve(std::span(&particle, 1), deepest, false)) break;
    to += ConstPoints(changes_)[particle];
  }
  to = from;
  return !driven;
}

}  // namespace phasebox::physics
