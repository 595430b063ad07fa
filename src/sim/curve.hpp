#pragma once

#include "physics/dynamics.hpp"

namespace phasebox::sim {

/// The cubic Hermite curve through a step: it has the state and the slope of both ends.
struct Curve {
  const ode::Vector& u0;
  const physics::Slope& f0;
  const ode::Vector& u1;
  const physics::Slope& f1;
  double t;
  double h;

  /// The state at the fraction s of the step. Rounding leaves alone whatever does not move.
  void at(double s, ode::Vector& out) const {
    out = u1 - u0;
    out = u0 + s * s * (3 - 2 * s) * out + h * s * (1 - s) * (1 - s) * f0.du - h * s * s * (1 - s) * f1.du;
  }
};

}  // namespace phasebox::sim
