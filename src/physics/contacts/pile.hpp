#pragma once

// Piles: touching groups too large to solve exactly. The method steps their particles as if they were free,
// and speculative contacts put that right. The energy that those lose is what lets a pile come to rest. A
// particle that gets no impulse keeps the method's own result.
//
// The sweeps never quite finish, so overlaps creep in. They are undone by moving particles, never by giving
// them speed, and while they are small only with energy that the pile has just lost.

#include "physics/contacts/flight.hpp"
#include "physics/contacts/speculative.hpp"

namespace phasebox::physics {

class PileSolver {
 public:
  struct Problem {
    double h;
    std::span<const Flight> flights;
    std::span<const std::uint32_t> piled;
    std::span<const RowId> contacts;  ///< The ties, and all pairs that may touch during the step.
    const Pile& last;
  };

  /// Both must outlive it.
  PileSolver(const Geometry& geometry, SpeculativeContacts& contacts)
      : geometry_(geometry), contacts_(contacts) {}

  /// Corrects x and v, the ends of the flights, for the piled particles and all that they can reach.
  void solve(const Problem& problem, Points x, Points v, Pile& next, ContactReport& out);

 private:
  void solve_island(Points x, Points v, ContactReport& out);
  void remember(ConstPoints v, Pile& next);
  bool is_only_carried();
  double energy_gained(ConstPoints x, ConstPoints v) const;
  bool undo_overlaps(double spare_energy, Points x, ContactReport& out);
  void find_shifts(ConstPoints x, double deepest, double allowed, const SweepSolver::Effort& effort);
  double shift(double share, double furthest, Points x, ContactReport& out);

  const Geometry& geometry_;
  const Mobility& mobility_ = geometry_.mobility();
  SpeculativeContacts& contacts_;
  SweepSolver solver_{mobility_};
  IslandFinder<RowId> islands_;
  double h_ = 0;
  std::span<const Flight> flights_;
  std::span<const std::uint32_t> particles_;  ///< Of the present island.
  std::vector<Row> rows_;
};

}  // namespace phasebox::physics
