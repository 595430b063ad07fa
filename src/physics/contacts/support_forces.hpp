#pragma once

// The forces of the clusters, at any state within a step. Each contact stays closed, g'' = 0, and each that
// is stuck keeps from slipping too. With the friction of those that slide a multiple of their normal force,
// that is one linear system.

#include <vector>

#include "ode/system.hpp"
#include "physics/contacts/aftermath.hpp"
#include "physics/contacts/support.hpp"
#include "physics/rows/exact.hpp"
#include "physics/tally.hpp"

namespace phasebox::physics {

class Constraints;
class Prescribed;

/// The normal, then two tangents.
std::array<Vec3, 3> directions_of(const Vec3& normal, const Vec3& normal_when_chosen);

class SupportForces {
 public:
  /// Both must outlive it.
  SupportForces(const Mobility& mobility, Prescribed& prescribed)
      : prescribed_(prescribed), solver_(mobility), matrix_(mobility) {}

  /// For the clusters that have rods or wires.
  void set_constraints(Constraints* constraints) { constraints_ = constraints; }

  /// Adds the contact forces to the free accelerations `a`. Returns the powers of friction and of moving
  /// walls.
  Tally apply(const Support& support, ConstPoints x, ConstPoints v, double t, Points a);

  /// Turns the Jacobian of the free accelerations `a` into that of the supported ones. Overwrites `a`.
  void apply_to_jacobian(const Support& support, ConstPoints x, ConstPoints v, double t, Points a,
                         ode::Purpose purpose, ode::Jacobian& jacobian);

  /// Puts a state that a step of length h let drift back on its contacts. A cluster whose wall has changed
  /// speed with a jolt is left alone, and the largest such change is returned.
  double project(const Cluster& cluster, double t, double h, double threshold, Points x, Points v,
                 Aftermath& out);

  /// Finds the forces that hold a cluster's contacts as they were chosen, even if that takes a pull.
  void hold(const Cluster& cluster, ConstPoints x, ConstPoints v, double t, ConstPoints a);

  /// After hold: the contacts at that state, and their forces.
  std::span<const Contact> contacts() const { return measured_; }
  std::span<const Vec3> forces() const { return forces_; }

 private:
  /// What goes with the row for one direction of one contact.
  struct Unknown {
    std::size_t contact;
    bool solved;  ///< Or else its push is given.
  };

  void measure(const Cluster& cluster, ConstPoints x, double t);
  void solve_unknowns();
  void let_go_of_pulls(const Cluster& cluster);
  template <class Drift>
  void find_drift(const Cluster& cluster, bool with_tangents, const Drift& drift);
  void undo_drift(Points values);

  Prescribed& prescribed_;
  Constraints* constraints_ = nullptr;
  ExactSolver solver_;
  RowMatrix matrix_;
  std::vector<Contact> measured_;
  std::vector<Vec3> forces_;
  std::vector<Row> rows_;
  std::vector<Unknown> unknowns_;
  std::vector<Vec3> directions_;  ///< Each row's force, for each unit of its push.
  std::vector<double> pushes_, rates_;
};

}  // namespace phasebox::physics
