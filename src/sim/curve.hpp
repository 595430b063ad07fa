#pragma once

#include "physics/contacts/aftermath.hpp"
#include "physics/dynamics.hpp"

namespace phasebox::sim {

/// The cubic Hermite curve through a step: it has the state and the slope of both ends.
struct Curve {
  const physics::Model& model;
  const ode::Vector& u0;
  const physics::Slope& f0;
  const ode::Vector& u1;
  const physics::Slope& f1;
  double t;
  double h;
  std::span<const physics::Impact> bounces = {};

  /// The state at the fraction s of the step.
  void at(double s, ode::Vector& out) const;
};

/// Mends `out`, the state at the fraction s of a step, for the particles that bounced within it: they fly
/// straight from bounce to bounce. The bounces are in time order.
void follow_bounces(const physics::Model& model, std::span<const physics::Impact> bounces,
                    const ode::Vector& u0, const ode::Vector& u1, double t, double h, double s,
                    ode::Vector& out);

}  // namespace phasebox::sim
