#pragma once

#include <cstdint>

#include "physics/contacts/path.hpp"

namespace phasebox::physics {

/// A particle's way to the end of a step that is being swept. At first it is the method's own. After a bounce
/// it is a parabola, with the mean acceleration that the method gave the particle over the step.
struct Flight {
  Vec3 x0, v0, x1, v1;
  double start = 0;           ///< The fraction of the step at which it was at x0.
  std::uint16_t legs = 0;     ///< How often it has been launched anew,
  std::uint16_t blows = 0;    ///< and how often by a blow.
  bool piled = false;         ///< The pile solver will see to it, so its slow contacts need no bounces.
  bool linked = false;        ///< It is in a linkage.
  bool parked : 1 = false;    ///< It has bounced so often that it waits where it is, and keeps its velocity.
  bool off_rods : 1 = false;  ///< It is on a parabola, and v1 has yet to be put back on its rods.
  Vec3 pull{0};               ///< The acceleration that it would have without its contacts and rods.
  double power = 0;           ///< What the moving walls that it rests on give it.

  /// h is the length of the step, and s a fraction of that.
  double duration(double h) const { return parked ? 0 : (1 - start) * h; }
  double share(double s) const { return start == 0 ? s : start < 1 ? (s - start) / (1 - start) : 0; }
  Path path(double h) const { return Path::hermite(x0, v0, x1, v1, duration(h)); }
  Path path_from(double s, double h) const { return path(h).part(share(s), 1); }
  Vec3 position(double s, double h) const { return s == 1 ? x1 : path(h).at(share(s)); }
  Vec3 velocity(double s) const { return v0 + share(s) * (v1 - v0); }

  /// A distance under `rounding` tells no speed.
  Vec3 mean_velocity(double h, double rounding) const {
    return duration(h) == 0 ? v0 : physics::mean_velocity(x0, v0, x1, v1, duration(h), rounding);
  }
};

}  // namespace phasebox::physics
