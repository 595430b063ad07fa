#include "analysis/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "base/number.hpp"
#include "sim/exact.hpp"
#include "sim/lane.hpp"

namespace phasebox::analysis {
namespace {

using Model = std::shared_ptr<const physics::Model>;

/// Radau's three coupled stages are too costly a gamble on more particles than this.
constexpr std::size_t most_particles_for_radau = 200;

/// How tight a run is.
struct Tightness {
  double tolerance;
  double longest_step;  ///< An error estimate says nothing of what falls between its samples.
  bool cautions;
};

scene::Lane tight_settings(const scene::Scene& scene, const char* method, const Tightness& tightness) {
  scene::Lane settings = scene.simulation;
  settings.method = method;
  settings.dt = tightness.longest_step;
  settings.tolerance = tightness.tolerance;
  settings.cautions = tightness.cautions;
  if (settings.contacts == scene::ContactMode::naive) settings.contacts = scene::ContactMode::caution;
  return settings;
}

/// False once the lane has arrived or stopped.
bool take_steps(sim::Lane& lane, int steps, double until, const Progress& progress) {
  for (int i = 0; i < steps; ++i) {
    if (!lane.step(std::min(until, lane.state().t + lane.settings().dt))) return false;
    progress.report(lane.state().t / until);
  }
  return true;
}

// Nothing tells in advance whether a scene is stiff. So if Dormand-Prince is slow to arrive, Radau sets out
// too, and they take turns of about equal cost.
ode::Vector tight_run(const Model& model, const Tightness& tightness, double until,
                      const Progress& progress) {
  sim::Lane quick(model, tight_settings(model->scene(), "dopri5", tightness));
  std::optional<sim::Lane> stiff;
  while (take_steps(quick, 100'000, until, progress)) {
    if (model->size() > most_particles_for_radau) continue;
    if (!stiff) stiff.emplace(model, tight_settings(model->scene(), "radau5", tightness));
    take_steps(*stiff, 3000, until, progress);
    if (stiff->reached(until)) return stiff->state().u;
  }
  if (quick.state().status != sim::Status::ok) {
    throw std::runtime_error(
        fmt::format("there is no reference at t = {}: even a very tight run stops at t = {} ({})",
                    base::format_digits(until), base::format_digits(quick.state().t), quick.state().message));
  }
  return quick.state().u;
}

}  // namespace

double distance(const ode::Vector& u, const ode::Vector& other) {
  ode::Vector difference;
  return ode::max_norm(difference = u - other);
}

Reference reference_at(const Model& model, const scene::Lane& lane, double until, const Progress& progress) {
  if (std::optional<ode::Vector> exact = sim::exact_state(*model, until)) {
    if (!std::isfinite(ode::max_norm(*exact))) {
      throw std::runtime_error("the scene's exact solution is not a number at t = " +
                               base::format_digits(until));
    }
    return {std::move(*exact), true};
  }
  // Rules act once a step, so whatever the tolerance their error is proportional to its length.
  const scene::Scene& scene = model->scene();
  const double dt = std::min({lane.dt, scene.simulation.dt, until});
  const double most_steps = 4e6 / static_cast<double>(model->size() + 20);
  const double longest = std::max({scene.rules.empty() ? dt : dt / 1024, until / most_steps, 1e-300});
  Reference reference{tight_run(model, {1e-13, longest, lane.cautions}, until, progress.part(0, 0.6))};

  // A looser run shows how large the error is. Its steps land elsewhere, so what thresholds let pass shows
  // too.
  const ode::Vector looser =
      tight_run(model, {1e-12, std::numbers::phi * longest, lane.cautions}, until, progress.part(0.6, 1));
  const bool smooth = scene.rules.empty() && scene.cautions.empty() && !model->has_contacts();
  reference.accuracy = distance(reference.u, looser) * (smooth ? 0.25 : 2);
  return reference;
}

std::optional<ode::Vector> follow_exactly(ode::System& system, ode::Vector u, double t, double h,
                                          const Progress& progress) {
  const integrators::Method& method = *integrators::find_builtin("dopri5");
  const auto integrator = method.make({.tolerance = 1e-14});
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
