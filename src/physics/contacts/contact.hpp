#pragma once

#include <cstdint>
#include <optional>

#include "physics/points.hpp"

namespace phasebox::physics {

/// Where a particle meets, or nearly meets, a wall or another particle. Its gap g obeys
///   g' = n . v,   g'' = n . a + centripetal,
/// with v and a relative to the other body.
struct Contact {
  enum class Shape : std::uint8_t { face, end, pair };

  std::uint32_t particle = 0;
  std::uint32_t other = 0;  ///< A wall, or a particle if this is a pair.
  Shape shape = Shape::face;
  Vec3 point{0};     ///< On the wall's centre line, or its end.
  Vec3 normal{0};    ///< Towards the particle.
  double reach = 0;  ///< The distance between centres at which they touch.
  double gap = 0;
  double inverse_mass = 0;
  double other_inverse_mass = 0;
  double restitution = 1;
  double friction = 0;

  double rest_speed = 0;       ///< A rebound slower than this ends in rest.
  double force = 0;            ///< Along the normal, while at rest.
  Vec3 friction_per_force{0};  ///< The friction force, divided by the normal force.

  bool is_pair() const { return shape == Shape::pair; }

  /// Names the two bodies, so that the same contact can be found again in the next step.
  std::uint64_t key() const {
    return std::uint64_t{particle} << 33U | std::uint64_t{other} << 1U | (is_pair() ? 1U : 0U);
  }

  /// The change in g' for each unit of impulse: the inverse of the contact's effective mass.
  double response() const { return inverse_mass + other_inverse_mass; }

  Vec3 relative(ConstPoints values) const {
    return is_pair() ? values[particle] - values[other] : values[particle];
  }

  double along_normal(ConstPoints values) const { return glm::dot(normal, relative(values)); }

  /// Sets the normal and the gap for a relative position, keeping the shape. With no direction to go by,
  /// the normal stays.
  void measure(const Vec3& position) {
    Vec3 d = position - point;
    if (shape == Shape::face) {
      gap = glm::dot(normal, d) - reach;
      return;
    }
    if (shape == Shape::end) d.z = 0;
    const double distance = glm::length(d);
    if (distance > 0) normal = d / distance;
    gap = distance - reach;
  }

  /// The centripetal term of g'': a round surface falls away from a straight path at v² / r.
  double centripetal(ConstPoints v) const {
    if (shape == Shape::face) return 0;
    Vec3 across = relative(v);
    if (shape == Shape::end) across.z = 0;
    across -= glm::dot(across, normal) * normal;
    return gap + reach > 0 ? glm::dot(across, across) / (gap + reach) : 0;
  }

  /// Applies a push along the normal: an impulse to velocities, a force to accelerations, and so on.
  void push(double amount, Points values) const {
    values.add(particle, amount * inverse_mass * normal);
    if (is_pair()) values.add(other, -amount * other_inverse_mass * normal);
  }
};

/// A contact that was hit.
struct Impact {
  double t = 0;
  std::uint32_t particle = 0;
  std::uint32_t other = 0;
  bool is_pair = false;
  double gap = 0;
  std::optional<Vec3> turn;  ///< Where the particle was, if it bounced in the middle of a step.
};

}  // namespace phasebox::physics
