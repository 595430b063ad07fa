#include "physics/contacts/position_based.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

namespace phasebox::physics {
namespace {

// As shares of the smaller radius.
constexpr double settled_depth = 3e-4;
constexpr double kept_overlap = 0.03;

/// This bounds the time that a step can take.
constexpr int most_passes = 500;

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
    pushes_.clear();
    aftermath_.clear();
    aftermath_.impasse = geometry_.follow_walls(sweep.t, sweep.h);
    geometry_.set_fraction(1);
    find_pairs(before, x);
    passes_left_ = most_passes;
  }
  if (aftermath_.impasse) return;
  ode::Sweep pass = sweep;
  moved_.assign(x.size(), 1);
  for (; !aftermath_.impasse; ++pass.index) {
    double deepest = 0;
    for (const auto& [a, b] : pairs_) {
      if (geometry_.can_collide(a, b)) deepest = std::max(deepest, relax_pair(pass, a, b, before, x));
    }
    for (std::uint32_t i = 0; i < x.size(); ++i) {
      if (std::exchange(moved_[i], 0) != 0 && mobility_.moves(i)) relax_walls(pass, i, before, x);
    }
    if (deepest <= settled_depth || --passes_left_ <= 0) break;
  }
  measure_overlaps(x);
}

void PositionBasedContacts::measure_overlaps(ConstPoints x) {
  constexpr double crushing = 0.3;
  aftermath_.overlap = 0;
  std::uint32_t deepest = 0;
  for (const auto& [a, b] : pairs_) {
    const double depth = model_.radius(a) + model_.radius(b) - glm::distance(x[a], x[b]);
    if (!geometry_.can_collide(a, b) || depth <= aftermath_.overlap * size_of(model_, a, b)) continue;
    aftermath_.overlap = depth / size_of(model_, a, b);
    deepest = mobility_.moves(a) ? a : b;
  }
  if (aftermath_.overlap > crushing && is_in_a_vice()) aftermath_.impasse = {.particle = deepest};
}

/// True if something advances against a push from the other side.
bool PositionBasedContacts::is_in_a_vice() const {
  const auto aligned = [](const Vec3& a, const Vec3& b) {
    return glm::dot(a, b) > 0.5 * glm::length(a) * glm::length(b);
  };
  const auto jaw = std::ranges::find_if(
      pushes_, [&](const Push& push) { return aligned(push.impulse, push.wall_velocity); });
  return jaw != pushes_.end() && std::ranges::any_of(pushes_, [&](const Push& push) {
           return push.from_outside && aligned(-push.impulse, jaw->impulse) &&
                  push.wall_velocity != jaw->wall_velocity;
         });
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
      -contact.clearance(to) - std::clamp(reach - glm::length(from), 0.0, kept_overlap * size);
  if (depth <= 0) return 0;
  const Vec3 push = way_out(contact.normal, depth, contact.friction, to - from) / contact.response();
  contact.push(push, x);
  const auto note = [&](std::uint32_t i, std::uint32_t other, const Vec3& impulse) {
    const Vec3 carried = mobility_.moves(other) ? Vec3(0) : (x[other] - before[other]) / sweep.h;
    if (mobility_.moves(i)) pushes_.push_back({i, impulse, carried, !mobility_.moves(other)});
    moved_[i] = 1;
  };
  note(a, b, push / sweep.h);
  note(b, a, -push / sweep.h);
  if (sweep.index == 0 && glm::length(from) > reach + geometry_.threshold())
    aftermath_.impacts.push_back({sweep.end, a, b, true, -depth});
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
        pushes_.push_back({particle, mobility_.mass[particle] / sweep.h * shift, carried / sweep.h});
        pushed = true;
        if (geometry_.wall_jumps(wall)) aftermath_.impasse = {Impasse::Cause::wall_jumps, particle, wall};
        if (sweep.index == 0 && contact.clearance(from + carried) > geometry_.threshold())
          aftermath_.impacts.push_back({sweep.end, particle, wall, false, -depth});
      });
  if (!pushed) return;
  // Leaving one wall may have entered another.
  if (!overlaps_.confine(particle, from, 0, to)) aftermath_.impasse = {.particle = particle};
  x.set(particle, to);
}

/// An impulse changes the kinetic energy by itself times the mean of the velocities before and after.
void PositionBasedContacts::report(const Motion& motion, Aftermath& out) const {
  out = aftermath_;
  for (const auto& [particle, impulse, wall_velocity, from_outside] : pushes_) {
    const Vec3 mean = (model_.velocity(motion.from, particle) + model_.velocity(motion.to, particle)) / 2.0;
    out.work += glm::dot(impulse, wall_velocity);
    out.taken += glm::dot(impulse, wall_velocity - mean);
  }
}

}  // namespace phasebox::physics
