#include "analysis/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/number.hpp"
#include "sim/reference.hpp"

namespace phasebox::analysis {

Truth reference_at(const std::shared_ptr<const physics::Model>& model, const scene::Lane& lane, double until,
                   const Progress& progress) {
  sim::Reference reference(model, lane);
  while (reference.step_towards(until)) {
    progress.report((reference.runs()[0].lane().state().t + reference.runs()[1].lane().state().t) / 2 /
                    until);
  }
  std::optional<ode::Vector> u = reference.state_at(until);
  if (!u) {
    const sim::LaneState& end = reference.tight_run().state();
    throw std::runtime_error(
        fmt::format("there is no reference at t = {}: even a very tight run stops at t = {} ({})",
                    base::format_digits(until), base::format_digits(end.t), end.message));
  }
  if (!std::isfinite(ode::max_norm(*u))) {
    throw std::runtime_error("the scene's exact solution is not a number at t = " +
                             base::format_digits(until));
  }
  Truth truth{std::move(*u), reference.exact(), reference.accuracy(), reference.extent()};
  if (truth.exact && reference.doubt()) {
    truth.warning =
        "The scene's exact solution does not solve its equations: check the formula and its start.";
  } else if (truth.accuracy > 1e-6 * truth.extent + 1e-12 * ode::max_norm(truth.u)) {
    truth.warning = fmt::format(
        "The reference is itself uncertain by about {}, as happens in chaos, after impacts and with rules.",
        base::format_digits(truth.accuracy, 1));
  }
  return truth;
}

std::optional<ode::Vector> follow_exactly(ode::System& system, ode::Vector u, double t, double h,
                                          const Progress& progress) {
  const integrators::Method& method = *integrators::find_builtin("dopri5");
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
    progress.report(done / h);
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

}  // namespace phasebox::analysis
