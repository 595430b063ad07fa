#pragma once

// A kind of force, as one lane evaluates it. It is called once for all the particles that it acts on. Plain
// springs, drag and gravity do not come this way: they are fused into one pass, in force_pass.hpp.

#include "ode/system.hpp"
#include "physics/mobility.hpp"
#include "physics/tally.hpp"

namespace phasebox::physics {

class Scope;

/// The particles at one time.
struct Instant {
  ConstPoints x;
  ConstPoints v;
  double t;
  const Mobility& mobility;
};

class Force {
 public:
  struct Traits {
    bool reads_velocity = false;
    bool dissipates = false;  ///< It adds to Tally::dissipation.
    bool does_work = false;   ///< It adds to Tally::power.
  };

  virtual ~Force() = default;

  virtual Traits traits() const { return {}; }

  /// Adds to each particle's force, and returns the energies and powers that go with it.
  virtual Tally add(const Instant& now, Points forces) = 0;

  /// Appends the derivatives of the accelerations that it causes.
  virtual void add_jacobian(const Instant& now, ode::Jacobian& out) = 0;

  /// For a force that is typed: where its expressions find the variables.
  virtual Scope* scope() { return nullptr; }

  /// Two particles that rush past each other within a step leave no trace in its error estimate. This is the
  /// length of a move, over the longest in which that cannot happen.
  virtual double leap(ConstPoints /*from*/, ConstPoints /*to*/, const Mobility& /*mobility*/) { return 0; }
};

}  // namespace phasebox::physics
