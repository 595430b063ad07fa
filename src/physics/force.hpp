#pragma once

// A kind of force, as one lane evaluates it. It is called once for all the particles that it acts on. Plain
// springs, drag and gravity do not come this way: they are fused into one pass, in force_pass.hpp.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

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

/// An expression that the author typed, and the particles that stand for its x, y, z: by default all.
struct TypedExpression {
  std::string text;
  std::optional<std::vector<std::uint32_t>> on;
};

/// A potential that the author typed, and the pairs that it acts between.
struct TypedPotential {
  std::string text;
  std::size_t pairs = 0;
  std::function<void(ConstPoints x, std::vector<double>& distances)> append_distances;
  std::optional<double> cutoff;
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

  /// For a force that is typed: where its expressions find the variables, and the expressions themselves, in
  /// which a lane looks for jumps to land on.
  virtual Scope* scope() { return nullptr; }
  virtual std::vector<TypedExpression> expressions() const { return {}; }
  virtual std::vector<TypedPotential> potentials() const { return {}; }

  /// A force that is zero outside some range leaves no trace in the error estimate of a step that leaps over
  /// it. This is the length of a move, over the longest that is sure not to.
  virtual double leap(ConstPoints /*from*/, ConstPoints /*to*/, const Mobility& /*mobility*/) const {
    return 0;
  }
};

}  // namespace phasebox::physics
