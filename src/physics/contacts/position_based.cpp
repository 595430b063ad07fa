#include "physics/contacts/position_based.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "physics/rows/crush.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

double size_of(const Model& model, std::uint32_t a, std::uint32_t b) {
  const double smaller = std::min(model.radius(a), model.radius(b));
  return smaller > 0 ? smaller : std::max(model.radius(a), model.radius(b));
}

/// The relative shift that undoes a depth, with friction against the step's relative motion `moved`.
Vec3 way_out(const Vec3& normal, double depth, double friction, const Vec3& moved) {
  const Vec3 slip = tangential(moved, normal);
  if (friction == 0 || slip == Vec3(0)) return depth * normal;
  return depth * normal - std::min(1.0, friction * depth / glm::length(slip)) * slip;
}

}  // namespace

void PositionBasedContacts::find_pairs(ConstPoints before, ConstPoints x) {
  balls_.clear();
  for (std::uint32_t i = 0; model_.scene().contacts.particles && i < x.size(); ++i) {
    // A little larger, for the pairs that the sweeps themselves bring together.
    const double radius = 1.1 * model_.radius(i) + glm::distance(before[i], x[i]) / 2;
    if (mobility_.present(i)) balls_.push_back({(before[i] + x[i]) / 2.0, radius, i});
  }
  pairs_ = grid_.overlaps(balls_);
}

void PositionBasedContacts::relax(const ode::Sweep& sweep, ConstPoints before, Points x) {
  if (sweep.index == 0) {
    impulses_.assign(x.size(), Vec3(0));
    fastest_drive_ = 0;
    aftermath_.clear();
    aftermath_.impasse = geometry_.follow_walls(sweep.t, sweep.h);
    geometry_.set_fraction(1);
    find_pairs(before, x);
    passes_left_ = tolerance::most_passes;
  }
  if (aftermath_.impasse) return;
  ode::Sweep pass = sweep;
  moved_.assign(x.size(), 1);
  for (std::uint32_t rope = 0; rope < geometry_.rope_count(); ++rope) relax_rope(sweep, rope, before, x);
  for (; !aftermath_.impasse; ++pass.index) {
    double deepest = 0;
    for (const auto& [a, b] : pairs_) {
      if (geometry_.can_collide(a, b)) deepest = std::max(deepest, relax_pair(pass, a, b, before, x));
    }
    for (std::uint32_t i = 0; i < x.size(); ++i) {
      if (std::exchange(moved_[i], 0) != 0 && mobility_.moves(i)) relax_walls(pass, i, before, x);
    }
    if (deepest <= tolerance::settled_depth || --passes_left_ <= 0) break;
  }
  measure_overlaps(x);
}

void PositionBasedContacts::measure_overlaps(ConstPoints x) {
  aftermath_.overlap = 0;
  std::uint32_t deepest = 0;
  for (const auto& [a, b] : pairs_) {
    const double depth = model_.radius(a) + model_.radius(b) - glm::distance(x[a], x[b]);
    if (!geometry_.can_collide(a, b) || depth <= aftermath_.overlap * size_of(model_, a, b)) continue;
    aftermath_.overlap = depth / size_of(model_, a, b);
    deepest = mobility_.moves(a) ? a : b;
  }
  if (aftermath_.overlap <= tolerance::deepest_overlap || fastest_drive_ == 0) return;
  CrushTest::Sums sums{.wanted = aftermath_.work};
  for (std::uint32_t i = 0; i < impulses_.size(); ++i) sums.add(mobility_, i, impulses_[i]);
  if (sums.wedged(fastest_drive_)) aftermath_.impasse = {.particle = deepest};
}

/// `drive` is as in Contact.
void PositionBasedContacts::note(const Contact& contact, const Vec3& impulse, const Vec3& drive) {
  impulses_[contact.particle] += impulse;
  if (contact.is_pair()) impulses_[contact.other] -= impulse;
  aftermath_.work += glm::dot(impulse, drive);
  if (drive != Vec3(0)) fastest_drive_ = std::max(fastest_drive_, glm::length(drive));
}

void PositionBasedContacts::relax_rope(const ode::Sweep& sweep, std::uint32_t rope, ConstPoints before,
                                       Points x) {
  const Contact contact = geometry_.rope_contact(rope, x);
  if (contact.gap >= 0 || contact.response() == 0) return;
  const Vec3 push = -contact.gap / contact.response() * contact.normal;
  const Vec3 drive = (contact.drive(x) - contact.drive(before)) / sweep.h;
  contact.give(push, x);
  if (contact.clearance(contact.relative(before)) > geometry_.threshold()) {
    note(contact, push / sweep.h, drive);
    if (sweep.index == 0) aftermath_.impacts.push_back(Impact::of(contact, sweep.end));
    return;
  }
  // One that was taut already takes no energy. What the sweeps lose on it is their error, as on a rod.
  const double work = glm::dot(push / sweep.h, drive);
  aftermath_.work += work;
  aftermath_.taken -= work;
}

/// Returns the depth that it undid, as a share of the smaller radius.
double PositionBasedContacts::relax_pair(const ode::Sweep& sweep, std::uint32_t a, std::uint32_t b,
                                         ConstPoints before, Points x) {
  const Vec3 from = before[a] - before[b];
  const Vec3 to = x[a] - x[b];
  const double reach = model_.radius(a) + model_.radius(b);
  const Contact contact = geometry_.pair_contact(a, b, meeting_point(from, to - from, reach));
  // To undo a slight overlap from the last step would give speed, and keep a pile trembling.
  const double size = size_of(model_, a, b);
  const double depth =
      -contact.clearance(to) - std::clamp(reach - glm::length(from), 0.0, tolerance::kept_overlap * size);
  if (depth <= 0) return 0;
  const Vec3 push = way_out(contact.normal, depth, contact.friction, to - from) / contact.response();
  contact.give(push, x);
  note(contact, push / sweep.h, (contact.drive(x) - contact.drive(before)) / sweep.h);
  moved_[a] = moved_[b] = 1;
  if (sweep.index == 0 && glm::length(from) > reach + geometry_.threshold())
    aftermath_.impacts.push_back({sweep.end, a, b, Obstacle::particle, b, -depth});
  return depth / size;
}

void PositionBasedContacts::relax_walls(const ode::Sweep& sweep, std::uint32_t particle, ConstPoints before,
                                        Points x) {
  const Vec3 from = before[particle];
  Vec3 to = x[particle];
  const Vec3 move = glm::abs(to - from);
  bool pushed = false;
  geometry_.walls_in_reach(
      from, model_.radius(particle) + move.x + move.y + move.z + geometry_.threshold(),
      [&](std::uint32_t wall) {
        const Vec3 carried = geometry_.wall_pose(wall).position - geometry_.wall_pose(wall, 0).position;
        const Contact contact = geometry_.wall_ahead(particle, wall, from + carried, to);
        const double depth = -contact.clearance(to);
        if (depth <= 0) return;
        const Vec3 shift = way_out(contact.normal, depth, contact.friction, to - from - carried);
        to += shift;
        note(contact, mobility_.mass[particle] / sweep.h * shift, geometry_.mean_wall_velocity(wall));
        pushed = true;
        if (geometry_.wall_jumps(wall)) aftermath_.impasse = {Impasse::Cause::wall_jumps, particle, wall};
        if (sweep.index == 0 && contact.clearance(from + carried) > geometry_.threshold())
          aftermath_.impacts.push_back({sweep.end, particle, particle, Obstacle::wall, wall, -depth});
      });
  if (!pushed) return;
  // Leaving one wall may have entered another.
  if (!overlaps_.confine(particle, from, 0, to)) aftermath_.impasse = {.particle = particle};
  x.set(particle, to);
}

/// An impulse changes the kinetic energy by itself times the mean of the velocities before and after.
void PositionBasedContacts::report(const Motion& motion, Aftermath& out) const {
  out = aftermath_;
  out.taken += out.work;
  for (std::uint32_t i = 0; i < impulses_.size(); ++i) {
    if (mobility_.moves(i))
      out.taken -=
          glm::dot(impulses_[i], model_.velocity(motion.from, i) + model_.velocity(motion.to, i)) / 2;
  }
}

}  // namespace phasebox::physics
