#pragma once

// Whether a particle's path through a step enters a wall or another particle: anywhere, not at samples.
//
// The path is a cubic, which lies within the hull of its four Bézier control points. Every obstacle is
// convex, so it lies wholly behind its tangent plane. If the control points are all in front of the tangent
// plane nearest to the path's middle, the path is clear. If not, each half is asked the same question.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "physics/contacts/contact.hpp"

namespace phasebox::physics {

struct Path {
  std::array<Vec3, 4> points;

  /// The cubic with these ends and end velocities, over a time h.
  static Path hermite(const Vec3& x0, const Vec3& v0, const Vec3& x1, const Vec3& v1, double h) {
    return {{x0, x0 + h / 3 * v0, x1 - h / 3 * v1, x1}};
  }

  static Path line(const Vec3& from, const Vec3& to) { return hermite(from, to - from, to, to - from, 1); }

  /// This path as seen from another.
  Path operator-(const Path& other) const {
    return {{points[0] - other.points[0], points[1] - other.points[1], points[2] - other.points[2],
             points[3] - other.points[3]}};
  }

  std::array<Path, 2> halves() const {
    const auto& [a, b, c, d] = points;
    const Vec3 ab = (a + b) / 2.0;
    const Vec3 bc = (b + c) / 2.0;
    const Vec3 cd = (c + d) / 2.0;
    const Vec3 abc = (ab + bc) / 2.0;
    const Vec3 bcd = (bc + cd) / 2.0;
    const Vec3 middle = (abc + bcd) / 2.0;
    return {{{{a, ab, abc, middle}}, {{middle, bcd, cd, d}}}};
  }

  /// The path stays within this distance of its start.
  double range() const {
    double squared = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
      const Vec3 d = points[i] - points[0];
      squared = std::max(squared, glm::dot(d, d));
    }
    return std::sqrt(squared);
  }
};

/// The last point of a path that is known to be clear.
struct Entry {
  double fraction = 0;
  Vec3 position{0};
};

/// Follows a path until its gap falls below `floor`.
template <class NearestContact>
class EntryFinder {
 public:
  /// nearest(position) gives the Contact there. With `resolution`, a entry is located to within that
  /// distance; without, it is only detected.
  EntryFinder(const NearestContact& nearest, double floor, std::optional<double> resolution)
      : nearest_(nearest), floor_(floor), resolution_(resolution) {}

  std::optional<Entry> search(const Path& path, double start = 0, double length = 1) {
    const auto [first, second] = path.halves();
    const Contact contact = nearest_(second.points[0]);
    bool clear = true;
    for (const Vec3& point : path.points) {
      clear = clear && glm::dot(contact.normal, point - contact.point) - contact.reach >= floor_;
    }
    if (clear) return std::nullopt;
    const bool known = resolution_ ? path.range() < *resolution_ : contact.gap < floor_;
    // A path that hugs a curved surface could be halved for ever. The safe answer is then that it hit.
    if (known || --halvings_left_ <= 0) return Entry{start, path.points[0]};
    if (const auto entry = search(first, start, length / 2)) return entry;
    return search(second, start + length / 2, length / 2);
  }

 private:
  const NearestContact& nearest_;
  double floor_;
  std::optional<double> resolution_;
  int halvings_left_ = 500;  ///< Locating one entry to rounding takes about 100.
};

}  // namespace phasebox::physics
