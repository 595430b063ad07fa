#include "integrators/exact_step.hpp"

#include <cmath>
#include <utility>

#include "integrators/method.hpp"

namespace phasebox::integrators {

ExactPath::ExactPath(ode::System& system, ode::Vector u) : f_(system), u_(std::move(u)), next_(u_.size()) {}

/// The absolute tolerance goes by the size of the state, or at the origin by how far the step moves, so that
/// it suits any units.
double ExactPath::size_of_state(double t, double h) {
  if (const double size = ode::max_norm(u_); size > 0) return size;
  const double move = std::abs(h) * ode::max_norm(next_ = f_(u_, t));
  return move > 0 ? move : 1;
}

bool ExactPath::advance(double t, double h, const Report& report) {
  const Method& method = *find_builtin("dopri5");
  if (const double size = size_of_state(t, h); !integrator_ || size > 2 * size_ || size < size_ / 2) {
    size_ = size;
    integrator_ = method.make({.tolerance = {1e-14, 1e-14 * size}});
  }
  const std::size_t most_trials = 200 + 20'000'000 / (u_.size() + 100);
  double done = 0;
  double trial = h;
  for (std::size_t i = 0; i < most_trials; ++i) {
    if (report) report(done / h);
    const bool last = std::abs(trial) >= std::abs(h - done);
    if (last) trial = h - done;
    const double error = integrator_->step(f_, u_, t + done, trial, next_, memory_).error;
    if (error <= 1) {
      u_.swap(next_);
      if (last) return true;
      done += trial;
    } else {
      memory_.forget();
    }
    trial = ode::next_step_size(trial, error, method.estimate_order);
    if (done + trial == done) break;
  }
  return false;
}

std::optional<ode::Vector> exact_step(ode::System& system, ode::Vector u, double t, double h,
                                      const ExactPath::Report& report) {
  ExactPath path(system, std::move(u));
  return path.advance(t, h, report) ? std::optional(path.state()) : std::nullopt;
}

}  // namespace phasebox::integrators
