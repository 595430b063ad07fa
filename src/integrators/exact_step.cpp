#include "integrators/exact_step.hpp"

#include <cmath>
#include <utility>

#include "integrators/method.hpp"

namespace phasebox::integrators {

std::optional<ode::Vector> exact_step(ode::System& system, ode::Vector u, double t, double h,
                                      const std::function<void(double)>& report) {
  const Method& method = *find_builtin("dopri5");
  // The absolute tolerance goes by the size of the state, or at the origin by how far the step moves, so that
  // it suits any units.
  ode::Vector slope(u.size());
  system.derivative(u, t, slope);
  const double size = ode::max_norm(u) > 0 ? ode::max_norm(u) : std::abs(h) * ode::max_norm(slope);
  const auto integrator = method.make({.tolerance = {1e-14, 1e-14 * (size > 0 ? size : 1)}});
  ode::Equation f(system);
  ode::Memory memory;
  ode::Vector next(u.size());
  const std::size_t most_trials = 200 + 20'000'000 / (u.size() + 100);
  double done = 0;
  double trial = h;
  for (std::size_t i = 0; i < most_trials; ++i) {
    if (report) report(done / h);
    const bool last = std::abs(trial) >= std::abs(h - done);
    if (last) trial = h - done;
    const double error = integrator->step(f, u, t + done, trial, next, memory).error;
    if (error <= 1) {
      if (last) return next;
      std::swap(u, next);
      done += trial;
    } else {
      memory.forget();
    }
    trial = ode::next_step_size(trial, error, method.estimate_order);
    if (done + trial == done) break;
  }
  return std::nullopt;
}

}  // namespace phasebox::integrators
