#pragma once

// Chooses the contacts that will rest through the next step, and whether friction holds each particle or
// only slows it. Only walls have friction.

#include "physics/contacts/islands.hpp"
#include "physics/contacts/support.hpp"

namespace phasebox::physics {

class RestChooser {
 public:
  /// `a` holds the free accelerations and h is the coming step. No contact of the island is closing.
  /// The cluster has no particles if nothing rests.
  Cluster choose(Island island, ConstPoints v, ConstPoints a, double h);

 private:
  /// One particle's contacts with walls, at least one of them rough.
  struct RoughContacts {
    std::span<Contact> walls;
    std::uint32_t particle = 0;
    bool stuck = false;
  };

  void find_rough_contacts();
  void settle_friction(ConstPoints v, ConstPoints a, double h);
  void solve_forces(ConstPoints v, ConstPoints a, double h);
  bool decide_all(ConstPoints v, ConstPoints a, double h);
  void forget_forces();
  bool forces_have_settled() const;
  void decide(RoughContacts& rough, const Vec3& load, ConstPoints v, double h);
  void start_loads(ConstPoints a);
  Contact with_stuck_immovable(Contact contact) const;

  PushSolver solver_;
  std::vector<Contact> closed_;
  std::vector<Contact> movable_;
  std::vector<RoughContacts> rough_;
  std::vector<std::uint32_t> particles_;
  std::vector<double> last_forces_;
  ode::Vector loads_;
};

}  // namespace phasebox::physics
