#pragma once

#include "integrators/method.hpp"
#include "step/curve.hpp"
#include "step/held_system.hpp"

namespace phasebox::step {

/// The energy that left and entered a scene during one step.
struct Exchange {
  double dissipated = 0;
  double work = 0;
};

/// Integrates the powers of drag, dampers, friction and driving forces over a step. It takes nothing from
/// the total energy, so what it leaves unexplained is truly the method's error.
class Ledger {
 public:
  Ledger(HeldSystem& system, const integrators::Method& method);

  Exchange over(const Curve& step);

  /// For a step whose inside is not known, as in a pile.
  Exchange by_mean_velocity(const ode::Vector& u0, const ode::Vector& u1, double t, double h);

 private:
  bool resolves_motion(const Curve& step);
  Exchange by_simpson(const Curve& step);
  Exchange by_gauss(const Curve& step);
  double least_dissipated(const Curve& step);
  void find_missing_bulge(const Curve& step);
  const physics::Tally& powers_at_middle(double t);

  HeldSystem& system_;
  physics::Dynamics& dynamics_;
  bool ends_only_;
  bool high_order_;
  bool always_resolves_;
  bool implicit_;
  bool linearized_;
  ode::Vector middle_;
  ode::Vector missing_bulge_;  ///< Of the first-order block.
  physics::Slope slope_;
};

}  // namespace phasebox::step
