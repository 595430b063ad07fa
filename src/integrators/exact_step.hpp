#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "ode/integrator.hpp"

namespace phasebox::integrators {

/// The equation's own solution from a state on, to rounding, a short time at a go.
class ExactPath {
 public:
  /// Is told what share of the way is done.
  using Report = std::function<void(double)>;

  /// The system must outlive it.
  ExactPath(ode::System& system, ode::Vector u);

  const ode::Vector& state() const { return u_; }

  /// From t, where the state is, by h, which may be negative. False if that takes too many steps.
  bool advance(double t, double h, const Report& report = {});

 private:
  double size_of_state(double t, double h);

  ode::Equation f_;
  ode::Vector u_;
  ode::Vector next_;
  ode::Memory memory_;
  std::unique_ptr<ode::Integrator> integrator_;
  double size_ = 0;  ///< That the integrator's tolerance was made for.
};

/// One such go. Nothing if it fails.
std::optional<ode::Vector> exact_step(ode::System& system, ode::Vector u, double t, double h,
                                      const ExactPath::Report& report = {});

}  // namespace phasebox::integrators
