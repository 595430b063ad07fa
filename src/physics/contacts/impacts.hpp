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
#include "physics/contacts/solver.hpp"

namespace phasebox::physics {

/// The impulse of a contact that is hit alone, at this relative velocity.
Vec3 lone_impulse(const Contact& contact, const Vec3& velocity);

/// Exact for islands of up to SmallMatrix::largest contacts.
class Impacts {
 public:
  explicit Impacts(const Mobility& mobility) : mobility_(mobility), solver_(mobility) {}

  /// Sets each contact's rest speed from the accelerations `a` that press the island together.
  /// `lateness` is how long an impact can have gone unnoticed.
  void find_rest_speeds(Island island, ConstPoints v, ConstPoints a, double threshold, double lateness);

  /// Changes v until no contact is closing.
  void resolve(Island island, Points v, double t, Aftermath& out);

  /// Slows the parting of the contacts by as much as takes this energy, if they have it.
  void take_back(Island island, Points v, double energy);

 private:
  bool is_crushed(Island island, ConstPoints v, Aftermath& out);
  void rebound(Island island, Points v, double t, double rounding, Aftermath& out);
  void add_friction(Points v);
  void come_to_rest(Island island, Points v);
  void give(std::span<const Contact> contacts, std::span<const Row> rows, Points v);
  double kinetic_energy(ConstPoints v) const;

  const Mobility& mobility_;
  ContactSolver solver_;
  std::vector<Contact> chosen_;
  std::vector<Row> rows_;
  std::vector<std::uint32_t> particles_;
  double work_ = 0;  ///< Of the impulses so far.
};

}  // namespace phasebox::physics
