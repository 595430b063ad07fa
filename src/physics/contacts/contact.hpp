#pragma once

#include <cmath>
#include <cstdint>

#include "physics/constraints/constraints.hpp"
#include "physics/pose.hpp"

namespace phasebox::physics {

/// A row with the shape and the surface that it comes from. Its gap g obeys
///   g' = n . v,   g'' = n . a + centripetal,
/// with v and a relative to the other body.
struct Contact : Row {
  enum class Shape : std::uint8_t {
    face,    ///< The flat side of a wall.
    end,     ///< The rounded end of a segment: a cylinder along z.
    ball,    ///< The outside of a solid ball, or of another particle.
    hollow,  ///< The inside of a ball, or all that a rope can reach.
    link,    ///< A rod or a wire, which passes on what the others do.
  };

  Shape shape = Shape::face;
  Vec3 point{0};     ///< A ball's centre or a point of a wall's centre line, before the wall's motion.
  double reach = 0;  ///< The distance from `point`, or from the other, at a gap of 0. A link's drift.
  double inverse_mass = 0;
  double other_inverse_mass = 0;
  double restitution = 0;
  Pose wall{};            ///< The wall's motion, if it has one.
  double rest_speed = 0;  ///< A rebound slower than this ends in rest.
  bool slides = false;    ///< Until the lane lands on its stop. Other slips are stopped within a step.

  bool loses_energy() const { return !two_sided && (restitution < 1 || friction > 0); }

  /// The change in g' for each unit of impulse: the inverse of the contact's effective mass.
  double response() const { return inverse_mass + other_inverse_mass; }

  Vec3 velocity(ConstPoints v) const { return relative(v) - wall.velocity; }
  Vec3 acceleration(ConstPoints a) const { return relative(a) - wall.acceleration; }
  Vec3 sliding(ConstPoints v) const { return tangential(velocity(v), normal); }

  /// g' and g''.
  double parting_speed(ConstPoints v) const { return glm::dot(normal, velocity(v)); }
  double parting_acceleration(ConstPoints v, ConstPoints a) const {
    return glm::dot(normal, acceleration(a)) + centripetal(v);
  }

  /// A round surface falls away from a straight path at v² / r. A hollow one closes in as fast.
  double centripetal(ConstPoints v) const {
    if (shape == Shape::face) return 0;
    if (shape == Shape::link) return rate;
    Vec3 across = sliding(v);
    if (shape == Shape::end) across.z = 0;
    const double radius = shape == Shape::hollow ? gap - reach : gap + reach;
    return radius != 0 ? glm::dot(across, across) / radius : 0;
  }

  /// How fast the normal turns.
  double turning(ConstPoints v) const {
    return centripetal(v) == 0 ? 0 : std::abs(centripetal(v)) / glm::length(sliding(v));
  }

  /// The work that a push on the particle takes from outside is push . drive: from a wall that moves, or
  /// from a particle on a path.
  Vec3 drive(ConstPoints v) const {
    if (!is_pair()) return wall.velocity;
    if (other_inverse_mass == 0) return v[other];
    return inverse_mass == 0 ? -v[particle] : Vec3(0);
  }

  /// Sets the normal and the gap for a relative position, keeping the shape. With no direction to go by,
  /// the normal stays.
  void measure(const Vec3& position) {
    Vec3 d = position - wall.position - point;
    if (shape == Shape::face) {
      gap = glm::dot(normal, d) - reach;
      return;
    }
    if (shape == Shape::end) d.z = 0;
    const double distance = glm::length(d);
    const double side = shape == Shape::hollow ? -1 : 1;
    if (distance > 0) normal = side / distance * d;
    gap = side * (distance - reach);
  }

  /// The same for any shape. A link needs `v` for its centripetal term.
  void measure(ConstPoints x, ConstPoints v, Constraints* constraints) {
    if (shape != Shape::link) return measure(relative(x));
    const Row row = constraints->row(index, x, v);
    if (row.normal != Vec3(0)) normal = row.normal;
    gap = row.gap - reach;
    rate = row.rate;
  }

  /// Makes it count as just closed where it is.
  void zero_gap() {
    reach += shape == Shape::hollow ? -gap : gap;
    gap = 0;
  }

  /// A lower bound on the gap at another position. It is concave, so at a mean of some points it is at least
  /// the mean of its values: a solid obstacle lies behind its tangent plane, and the inside of a ball is
  /// convex.
  double clearance(const Vec3& position) const {
    const Vec3 d = position - wall.position - point;
    return shape == Shape::hollow ? reach - glm::length(d) : glm::dot(normal, d) - reach;
  }

  void give(const Vec3& amount, Points values) const {
    values.add(particle, inverse_mass * amount);
    if (is_pair()) values.add(other, -other_inverse_mass * amount);
  }
};

}  // namespace phasebox::physics
