#pragma once

#include "sim/curve.hpp"

namespace phasebox::sim {

/// The energy that left and entered a scene during one step.
struct Exchange {
  double dissipated = 0;
  double work = 0;
};

/// Integrates the powers of drag, dampers, friction and driving forces over a step. It never looks at the
/// total energy, so what it leaves unexplained is truly the method's error.
class Ledger {
 public:
  Ledger(physics::Dynamics& dynamics, bool implicit_method);

  Exchange over(const Curve& step);

 private:
  physics::Dynamics& dynamics_;
  bool ends_only_;
  ode::Vector middle_;
  physics::Slope slope_;
};

}  // namespace phasebox::sim
