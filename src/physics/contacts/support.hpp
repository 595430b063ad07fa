#pragma once

// Resting contacts. They are chosen between steps and held through the next, and their forces are part of
// f(u, t), so every method keeps a resting particle on its surface without knowing that it is there.

#include <vector>

#include "ode/system.hpp"
#include "physics/contacts/push_solver.hpp"
#include "physics/mobility.hpp"

namespace phasebox::physics {

/// A particle that friction holds, or stops by the end of this step.
struct Stuck {
  std::uint32_t particle = 0;
  Vec3 braking{0};
};

/// Particles that lean on each other or on walls.
struct Cluster {
  /// Up to this many contacts are solved again at every evaluation of f. That would be too slow for more, so
  /// their forces are found between steps and kept constant through the step.
  static constexpr std::size_t most_solved_in_step = 12;

  std::vector<std::uint32_t> particles;
  std::vector<Contact> contacts;   ///< To these, a stuck particle is immovable.
  std::vector<Contact> redundant;  ///< More contacts, which only share the load. Their forces stay as chosen.
  std::vector<Stuck> stuck;
  bool rubs = false;  ///< Something slides against friction.

  bool frozen = false;  ///< Its forces are kept constant although it is small.

  bool small() const { return contacts.size() <= most_solved_in_step; }
  bool solved_in_step() const { return small() && !frozen; }
  bool curved() const;
};

struct Support {
  std::vector<Cluster> clusters;

  bool empty() const { return clusters.empty(); }
  bool curved() const;
  bool rubs() const;

  /// A heavy load on a curved surface can leave an implicit step with no solution nearby. This keeps such
  /// forces constant instead, and returns false if there are none.
  bool freeze_curved();

  /// True if f(u, t) is the same under both, but for rounding.
  bool acts_like(const Support& other) const;
};

class SupportForces {
 public:
  /// Adds the contact forces to the free accelerations `a`, and returns the power that friction takes.
  double apply(const Support& support, ConstPoints x, ConstPoints v, const Mobility& mobility, Points a);

  /// Turns the Jacobian of the free accelerations `a` into that of the supported ones. Overwrites `a`.
  void apply_to_jacobian(const Support& support, ConstPoints x, ConstPoints v, Points a,
                         ode::Jacobian& jacobian);

  /// Puts a state that a step let drift back on its contacts.
  void project(const Support& support, double h, Points x, Points v);

 private:
  void apply(const Cluster& cluster, PushSolver::Kind kind, ConstPoints x, ConstPoints v, Points a);
  void measure(const Cluster& cluster, ConstPoints x);

  PushSolver solver_;
  std::vector<Contact> measured_;
};

}  // namespace phasebox::physics
