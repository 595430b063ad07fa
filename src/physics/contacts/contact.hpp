#pragma once

#include <cstdint>

#include "physics/points.hpp"
#include "physics/pose.hpp"

namespace phasebox::physics {

/// The part of `v` that lies in the plane with this normal.
inline Vec3 tangential(const Vec3& v, const Vec3& normal) { return v - glm::dot(v, normal) * normal; }

/// Where a particle meets, or nearly meets, a wall or another particle. Its gap g obeys
///   g' = n . v,   g'' = n . a + centripetal,
/// with v and a relative to the other body.
struct Contact {
  enum class Shape : std::uint8_t {
    face,    ///< The flat side of a wall.
    end,     ///< The rounded end of a segment: a cylinder along z.
    ball,    ///< A solid ball.
    hollow,  ///< The inside of a ball.
    pair,    ///< Another particle.
  };

  std::uint32_t particle = 0;
  std::uint32_t other = 0;  ///< A wall, or a particle if this is a pair.
  Shape shape = Shape::face;

  /// It stands for a rod or a wire, which passes on what the real contacts do. It may pull as well as push,
  /// and asks only that its own rate be left as it was, so its gap, speed and acceleration count as 0.
  bool link = false;

  Vec3 point{0};     ///< A ball's centre or a point of a wall's centre line, before the wall's motion.
  Vec3 normal{0};    ///< The way that it pushes the particle.
  double reach = 0;  ///< The particle's distance from `point`, or from the other particle, when they touch.
  double gap = 0;
  double inverse_mass = 0;
  double other_inverse_mass = 0;
  double restitution = 1;
  double friction = 0;
  Pose wall{};  ///< The wall's motion, if it has one.

  double rest_speed = 0;  ///< A rebound slower than this ends in rest.

  bool is_pair() const { return shape == Shape::pair; }
  bool loses_energy() const { return !link && (restitution < 1 || friction > 0); }
  bool joins_same_bodies(const Contact& as) const {
    return particle == as.particle && other == as.other && is_pair() == as.is_pair() && link == as.link;
  }

  /// The change in g' for each unit of impulse: the inverse of the contact's effective mass.
  double response() const { return inverse_mass + other_inverse_mass; }

  Vec3 relative(ConstPoints values) const {
    return is_pair() ? values[particle] - values[other] : values[particle];
  }
  Vec3 velocity(ConstPoints v) const { return relative(v) - wall.velocity; }
  Vec3 acceleration(ConstPoints a) const { return relative(a) - wall.acceleration; }
  Vec3 slip(ConstPoints v) const { return tangential(velocity(v), normal); }

  /// g' and g''.
  double parting_speed(ConstPoints v) const { return link ? 0 : glm::dot(normal, velocity(v)); }
  double parting_acceleration(ConstPoints v, ConstPoints a) const {
    return link ? 0 : glm::dot(normal, acceleration(a)) + centripetal(v);
  }

  /// A round surface falls away from a straight path at v² / r. A hollow one closes in as fast.
  double centripetal(ConstPoints v) const {
    if (shape == Shape::face) return 0;
    Vec3 across = slip(v);
    if (shape == Shape::end) across.z = 0;
    const double radius = shape == Shape::hollow ? gap - reach : gap + reach;
    return radius != 0 ? glm::dot(across, across) / radius : 0;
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
      gap = link ? 0 : glm::dot(normal, d) - reach;
      return;
    }
    if (shape == Shape::end) d.z = 0;
    const double distance = glm::length(d);
    const double side = shape == Shape::hollow ? -1 : 1;
    if (distance > 0) normal = side * d / distance;
    gap = link ? 0 : side * (distance - reach);
  }

  /// A lower bound on the gap at another position, which holds between positions too: if it is positive at
  /// some points, the gap is positive in their whole hull. A solid obstacle lies behind its tangent plane,
  /// and the inside of a ball is convex.
  double clearance(const Vec3& position) const {
    const Vec3 d = position - wall.position - point;
    return shape == Shape::hollow ? reach - glm::length(d) : glm::dot(normal, d) - reach;
  }

  /// Applies a push, and its reaction: an impulse to velocities, a force to accelerations, and so on.
  void push(const Vec3& amount, Points values) const {
    values.add(particle, inverse_mass * amount);
    if (is_pair()) values.add(other, -other_inverse_mass * amount);
  }
};

}  // namespace phasebox::physics
