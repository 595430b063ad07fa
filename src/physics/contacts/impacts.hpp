#pragma once

// What happens at the instant when things hit.
//
// The contacts of an island that close fastest rebound together, which keeps a symmetric hit symmetric.
// That may set others closing, and they rebound next, which carries a blow along Newton's cradle. Every round
// keeps momentum, and keeps energy if restitution is 1. A rebound too slow to clear the contact threshold
// against the force pressing on it is no rebound: that is how ever smaller bounces end.

#include <vector>

#include "physics/contacts/aftermath.hpp"
#include "physics/contacts/islands.hpp"
#include "physics/rows/crush.hpp"
#include "physics/rows/sweeps.hpp"

namespace phasebox::physics {

class Impacts {
 public:
  explicit Impacts(const Mobility& mobility) : mobility_(mobility), solver_(mobility), sweeps_(mobility) {}

  /// Sets each contact's rest speed from the accelerations `a` that press the island together.
  /// `lateness` is how long an impact can have gone unnoticed.
  void find_rest_speeds(Island island, ConstPoints v, ConstPoints a, double threshold, double lateness);

  /// Changes v until no contact is closing. False if there was nothing to do.
  bool resolve(Island island, Points v, double t, Aftermath& out);

  /// Slows the parting of the contacts by as much as takes this energy, if they have it.
  void take_back(Island island, Points v, double energy);

 private:
  std::span<const Row> close(std::span<const Contact> contacts, ConstPoints v);
  void rebound(Island island, Points v, double t, double rounding, Aftermath& out);
  void add_friction(Points v);
  void come_to_rest(Island island, Points v);
  void give(std::span<const Contact> contacts, std::span<const Row> rows, Points v);
  bool is_wedged(ConstPoints v) const;
  double kinetic_energy(ConstPoints v) const;

  const Mobility& mobility_;
  ExactSolver solver_;
  SweepSolver sweeps_;
  std::vector<Contact> chosen_;
  std::vector<Row> rows_;
  std::vector<std::uint32_t> particles_;
  std::vector<Vec3> velocities_;  ///< Theirs, before the impact.
  double work_ = 0;               ///< Of the impulses so far.
  double fastest_drive_ = 0;
};

}  // namespace phasebox::physics
