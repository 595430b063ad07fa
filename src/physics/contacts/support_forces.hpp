#pragma once

// The forces of the clusters, at any state within a step. Each contact stays closed, g'' = 0, and each that
// is stuck keeps from slipping too. With the friction of those that slide a multiple of their normal force,
// that is one linear system. The same system undoes what a step lets g and g' drift.

#include <vector>

#include "ode/system.hpp"
#include "physics/contacts/support.hpp"
#include "physics/prescribed.hpp"
#include "physics/rows/matrix.hpp"
#include "physics/tally.hpp"

namespace phasebox::physics {

class SupportForces {
 public:
  /// Both must outlive it.
  SupportForces(const Mobility& mobility, Prescribed& prescribed)
      : prescribed_(prescribed), matrix_(mobility.inverse_mass) {}

  /// For the clusters that have rods or wires.
  void set_constraints(Constraints* constraints) { constraints_ = constraints; }

  /// Adds the contact forces to the free accelerations `a`. Returns the powers of friction and of moving
  /// walls.
  Tally apply(const Support& support, ConstPoints x, ConstPoints v, double t, Points a);

  /// Turns the Jacobian of the free accelerations `a` into that of the supported ones. Overwrites `a`.
  void apply_to_jacobian(const Support& support, ConstPoints x, ConstPoints v, double t, Points a,
                         ode::Purpose purpose, ode::Jacobian& jacobian);

  /// At the end t of a step of length h: by how much a wall has suddenly changed speed under a cluster, or 0.
  double speed_jump(const Cluster& cluster, double t, double h, double threshold, ConstPoints x,
                    ConstPoints v);

  /// Otherwise this puts the state back on the cluster's contacts, and returns the work of that.
  double project(const Cluster& cluster, double t, double h, Points x, Points v);

  /// Finds the forces that hold a cluster's contacts as they were chosen, even if that takes a pull, so that
  /// f is smooth.
  void hold(const Cluster& cluster, ConstPoints x, ConstPoints v, double t, ConstPoints a);

  /// After hold: the contacts at that state, and their forces.
  std::span<const Contact> contacts() const { return measured_; }
  std::span<const Vec3> forces() const { return forces_; }

 private:
  void measure(const Cluster& cluster, ConstPoints x, double t);
  template <class Error>
  void cancel(const Cluster& cluster, ConstPoints v, bool is_force, const Error& error);
  void give(Points values) const;

  Prescribed& prescribed_;
  Constraints* constraints_ = nullptr;
  RowMatrix matrix_;
  std::vector<Contact> measured_;
  std::vector<Vec3> forces_;
  std::vector<Row> rows_;
  std::vector<Vec3> directions_;  ///< Each row's force, for each unit of its push.
  std::vector<double> given_, rates_, gaps_;
};

}  // namespace phasebox::physics
