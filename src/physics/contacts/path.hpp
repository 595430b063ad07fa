#pragma once

// A particle's path through a step: a cubic, which lies within the hull of its four Bézier control points.

#include <algorithm>
#include <array>
#include <cmath>

#include "base/vec3.hpp"

namespace phasebox::physics {

struct Path {
  std::array<Vec3, 4> points;

  /// The cubic with these ends and end velocities, over a time h.
  static Path hermite(const Vec3& x0, const Vec3& v0, const Vec3& x1, const Vec3& v1, double h) {
    return {{x0, x0 + h / 3 * v0, x1 - h / 3 * v1, x1}};
  }

  static Path line(const Vec3& from, const Vec3& to) { return hermite(from, to - from, to, to - from, 1); }

  /// The point at the fraction s of the path, and its derivative by s.
  Vec3 at(double s) const {
    const auto& [a, b, c, d] = points;
    const double r = 1 - s;
    return a + 3 * r * r * s * (b - a) + 3 * r * s * s * (c - a) + s * s * s * (d - a);
  }
  Vec3 slope(double s) const {
    const auto& [a, b, c, d] = points;
    return 3 * (1 - s) * (1 - s) * (b - a) + 6 * (1 - s) * s * (c - b) + 3 * s * s * (d - c);
  }

  /// The stretch between two fractions.
  Path part(double from, double to) const {
    if (from == 0 && to == 1) return *this;
    return hermite(at(from), slope(from), to == 1 ? points[3] : at(to), slope(to), to - from);
  }

  /// This path as seen from another.
  Path operator-(const Path& other) const {
    return {{points[0] - other.points[0], points[1] - other.points[1], points[2] - other.points[2],
             points[3] - other.points[3]}};
  }

  /// The path stays within range() of center().
  Vec3 center() const { return (points[0] + points[3]) / 2.0; }
  double range() const {
    const Vec3 middle = center();
    const auto squared = [&](const Vec3& point) { return glm::dot(point - middle, point - middle); };
    return std::sqrt(std::max({squared(points[0]), squared(points[1]), squared(points[2])}));
  }
};

/// From the ends of a step. The distance tells it only if the step is long enough to rise above `rounding`.
inline Vec3 mean_velocity(const Vec3& x0, const Vec3& v0, const Vec3& x1, const Vec3& v1, double h,
                          double rounding) {
  const Vec3 trapezoid = (v0 + v1) / 2.0;
  return glm::distance(x1 - x0, h * trapezoid) <= rounding ? trapezoid : (x1 - x0) / h;
}

/// The velocity at the fraction s of the cubic that has these end velocities, and this mean.
inline Vec3 velocity_between(const Vec3& v0, const Vec3& v1, const Vec3& mean, double s) {
  return v0 + s * (v1 - v0) + 6 * s * (1 - s) * (mean - (v0 + v1) / 2.0);
}

/// The share of a straight path from p, by d, at which it first comes within `reach` of the origin, or else
/// comes closest.
inline double meeting(const Vec3& p, const Vec3& d, double reach) {
  const double approach = -glm::dot(p, d);
  const double excess = glm::dot(p, p) - reach * reach;
  if (approach <= 0 || excess <= 0) return 0;
  const double closest = approach / glm::dot(d, d);
  const double miss = glm::length(p + closest * d);
  if (miss >= reach) return std::min(closest, 1.0);
  // In this form the root of |p + s d| = reach keeps its digits however long the path is.
  return std::min(excess / (approach + std::sqrt(glm::dot(d, d) * (reach - miss) * (reach + miss))), 1.0);
}

}  // namespace phasebox::physics
