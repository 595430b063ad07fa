#pragma once

// What happens at the instant when things hit.
//
// The contacts of an island that close fastest rebound together, which keeps a symmetric hit symmetric.
// That may set others closing, and they rebound next, which carries a blow along Newton's cradle. Every round
// keeps momentum, and keeps energy if restitution is 1. A rebound too slow to clear the contact threshold
// against the force pressing on it is no rebound: that is how ever smaller bounces end.

#include <vector>

#include "physics/contacts/geometry.hpp"
#include "physics/rows/sweeps.hpp"

namespace phasebox::physics {

class Impacts {
 public:
  explicit Impacts(const Mobility& mobility) : mobility_(mobility), solver_(mobility), sweeps_(mobility) {}

  /// Sets each contact's rest speed from the accelerations `a` that press the island together.
  /// `lateness` is how long an impact can have gone unnoticed.
  void find_rest_speeds(Island& island, ConstPoints v, ConstPoints a, double threshold, double lateness);

  /// Changes v until no contact is closing. False if there was nothing to do.
  bool resolve(const Island& island, Points v, double t, ContactReport& out);

 private:
  void rebound(const Island& island, Points v, double t, ContactReport& out);
  void strike(const Island& island, Points v);
  void rub(const Island& island, Points v, bool only_friction);
  void come_to_rest(const Island& island, Points v);
  void give(std::span<const Contact> contacts, std::span<const Row> rows, Points v);
  bool is_wedged(const Island& island) const;

  const Mobility& mobility_;
  ExactSolver solver_;
  SweepSolver sweeps_;
  std::vector<Contact> chosen_;
  std::vector<Row> rows_;
  ode::Vector changes_;                   ///< That the impulses so far have made,
  double work_ = 0;                       ///< and their work.
  double scale_ = 0, fastest_drive_ = 0;  ///< The greatest speeds: of all, and of what is driven.
};

}  // namespace phasebox::physics
