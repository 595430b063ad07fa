#pragma once

// The smallest moves, weighted by mass, that put particles back where they may be: out of the walls and each
// other, and on their rods. All are solved together, so that none undoes another. The walls are where the
// geometry last put them.

#include "physics/contacts/geometry.hpp"
#include "physics/rows/sweeps.hpp"

namespace phasebox::physics {

class Projection {
 public:
  /// The geometry must outlive it.
  explicit Projection(const Geometry& geometry)
      : geometry_(geometry), changes_(3 * geometry.model().size()) {}

  /// Undoes an island's overlaps, and returns the depth of the deepest. Walls that it meets join the island.
  double positions(Island& island, Points x);

  /// Makes the velocities keep to an island's links, with no closed contact closing faster than it did.
  /// Returns the work that carried particles and moving walls did.
  double velocities(const Island& island, Points v);

  /// Moves one particle out of the walls by the shortest way, and appends its contacts with them.
  void leave_walls(std::uint32_t particle, Points x, std::vector<Contact>& out);

  /// Contacts move particles along straight lines, which stretches rods. This gives those that have been
  /// moved the lengths that they had `before`. Returns the work.
  double restore_linkages(ConstPoints before, Points x, Points v);

  /// For a particle that was at `from` at some fraction of the step and is now at `to`: slides `to` along any
  /// walls in between, so that it stays on its own side. False if moving walls leave it no room.
  bool confine(std::uint32_t particle, const Vec3& from, double fraction, Vec3& to);

 private:
  bool solve(std::span<const std::uint32_t> particles, double scale, bool roughly);
  void shift(Island& island, double error, Points x);

  const Geometry& geometry_;
  ExactSolver exact_{geometry_.mobility()};
  SweepSolver sweeps_{geometry_.mobility()};
  Island island_;
  std::vector<Row> rows_;
  ode::Vector changes_;
};

}  // namespace phasebox::physics
