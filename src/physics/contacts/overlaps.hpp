#pragma once

#include "physics/contacts/geometry.hpp"
#include "physics/contacts/islands.hpp"
#include "physics/rows/sweeps.hpp"

namespace phasebox::physics {

/// Moves particles out of walls and out of each other, and leaves their velocities alone. The walls are
/// where the geometry last put them.
class Overlaps {
 public:
  /// Both must outlive it.
  Overlaps(const Geometry& geometry, const Mobility& mobility)
      : geometry_(geometry),
        mobility_(mobility),
        solver_(mobility),
        sweeps_(mobility),
        shifts_(3 * mobility.mass.size()) {}

  /// Undoes an island's overlaps, and returns the depth of the deepest.
  double separate(Island island, Points x);

  /// Moves one particle out of the walls by the shortest way.
  void leave_walls(std::uint32_t particle, Points x);

  /// For a particle that was at `from` at some fraction of the step and is now at `to`: slides `to` along any
  /// walls in between, so that it stays on its own side. False if moving walls leave it no room.
  bool confine(std::uint32_t particle, const Vec3& from, double fraction, Vec3& to) {
    return !geometry_.may_meet_a_wall(particle, from, to, 0) ||
           slide_along_walls(particle, from, fraction, to);
  }

 private:
  bool slide_along_walls(std::uint32_t particle, const Vec3& from, double fraction, Vec3& to);
  void separate_one_by_one(Island island, ConstPoints x);

  const Geometry& geometry_;
  const Mobility& mobility_;
  ExactSolver solver_;
  SweepSolver sweeps_;
  std::vector<Contact> walls_;
  std::vector<Row> rows_;
  std::vector<std::uint32_t> particles_;
  ode::Vector shifts_;  ///< Zero between calls.
};

}  // namespace phasebox::physics
