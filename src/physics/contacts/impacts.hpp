#pragma once

// What happens at the instant when things hit.
//
// All the contacts of an island that are closing rebound together, which keeps a symmetric hit symmetric.
// That may set others closing, and they rebound next, which carries a blow along Newton's cradle. Every round
// keeps momentum, and keeps energy if restitution is 1. A rebound too slow to clear the contact threshold
// against the force pressing on it is no rebound: that is how ever smaller bounces end.

#include <vector>

#include "physics/contacts/islands.hpp"
#include "physics/contacts/push_solver.hpp"
#include "physics/mobility.hpp"

namespace phasebox::physics {

/// What the contacts did to a state.
struct Aftermath {
  double dissipated = 0;
  std::vector<Impact> impacts;
  bool disturbed = false;  ///< The state or the resting contacts changed.

  void clear() {
    dissipated = 0;
    impacts.clear();
    disturbed = false;
  }
};

class Impacts {
 public:
  explicit Impacts(const Mobility& mobility) : mobility_(mobility) {}

  /// Sets each contact's force and rest speed from the accelerations `a` that press the island together.
  /// `lateness` is how long an impact can have gone unnoticed.
  void find_rest_speeds(Island island, ConstPoints v, ConstPoints a, double threshold, double lateness);

  /// Changes v until no contact is closing.
  void resolve(Island island, Points v, double t, Aftermath& out);

 private:
  void rebound(Island island, Points v, double t, double rounding, Aftermath& out);
  void come_to_rest(Island island, Points v);
  double kinetic_energy(ConstPoints v) const;

  const Mobility& mobility_;
  PushSolver solver_;
  std::vector<Contact> chosen_;
  std::vector<std::uint32_t> particles_;
};

}  // namespace phasebox::physics
