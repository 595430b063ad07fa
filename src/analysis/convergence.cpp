#include "analysis/convergence.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <map>

#include "analysis/reference.hpp"
#include "base/number.hpp"
#include "sim/lane.hpp"
#include "sim/methods.hpp"

namespace phasebox::analysis {
namespace {

using Model = std::shared_ptr<const physics::Model>;

/// What rounding alone can add up to, in a state of this size.
double rounding(const ode::Vector& u, double steps) {
  return std::numeric_limits<double>::epsilon() * ode::max_norm(u) * (50 + steps);
}

void fit(ErrorCurve& curve) {
  std::vector<std::pair<double, double>> logs;
  for (const ErrorPoint& point : curve.points) {
    if (point.fitted) logs.emplace_back(std::log(point.dt), std::log(*point.error));
  }
  double mean = 0;
  for (const auto& [x, y] : logs) mean += x / static_cast<double>(logs.size());
  double spread = 0;
  double rise = 0;
  for (const auto& [x, y] : logs) {
    spread += (x - mean) * (x - mean);
    rise += (x - mean) * (y - logs[0].second);
  }
  if (spread > 1e-12) curve.order = rise / spread;
}

ErrorPoint error_at_end(sim::Lane lane, const Reference& reference, double until, const Progress& progress) {
  while (lane.step(until)) progress.report(lane.state().t / until);
  const sim::LaneState& state = lane.state();
  const auto steps = static_cast<double>(state.counts.steps);
  ErrorPoint point{.dt = lane.method().adaptive() && steps > 0 ? state.t / steps : lane.settings().dt,
                   .tolerance = lane.settings().tolerance,
                   .evaluations = state.counts.evaluations};
  if (state.status != sim::Status::ok) return point;
  point.error = distance(state.u, reference.u);
  const double floor = std::max(rounding(lane.model().start(), steps), rounding(reference.u, steps));
  point.fitted = *point.error > std::max(10 * reference.accuracy, floor) && point.dt <= until;
  return point;
}

/// A two-step method is measured on its second step, taken from the true solution.
ErrorPoint error_of_one_step(sim::Lane& lane, double h, const Progress& progress) {
  const scene::Lane& settings = lane.settings();
  ErrorPoint point{.dt = h, .tolerance = settings.tolerance};
  const auto integrator = lane.method().make({settings.tolerance, settings.corrections});
  ode::Memory memory;
  ode::Vector u = lane.state().u;
  ode::Vector next(u.size());
  for (int step = 0; step < (lane.method().two_step() ? 2 : 1); ++step) {
    ode::Equation f(lane.system());
    const ode::Outcome outcome = integrator->step(f, u, step * h, h, next, memory);
    std::optional<ode::Vector> truth = follow_exactly(lane.system(), u, step * h, h, progress);
    if (outcome.failure || !std::isfinite(outcome.error) || !truth) return point;
    u = std::move(*truth);
    point.evaluations = f.evaluations();
  }
  if (const double error = distance(next, u); std::isfinite(error)) {
    point.error = error;
    point.fitted = error > std::max(1e-13, rounding(u, 0));
  }
  return point;
}

LaneConvergence study_lane(const Model& model, const scene::Lane& settings, const integrators::Method& method,
                           const Reference& reference, const ConvergenceOptions& options,
                           const Progress& progress) {
  LaneConvergence result{.settings = settings, .adaptive = method.adaptive()};
  result.settings.method = method.id;
  sim::Lane at_start(model, settings, method);
  for (int level = 0; level < options.levels; ++level) {
    const double h = std::ldexp(settings.dt, -level);
    scene::Lane finer = settings;
    if (method.adaptive()) {
      finer.tolerance /= std::pow(10, level);
    } else {
      finer.dt = h;
    }
    // Each level takes about as long as all before it.
    const Progress piece =
        progress.part(std::ldexp(1, level - options.levels), std::ldexp(2, level - options.levels));
    result.one_step.points.push_back(error_of_one_step(at_start, h, piece.part(0, 0)));
    result.at_end.points.push_back(error_at_end({model, finer, method}, reference, options.until, piece));
  }
  fit(result.at_end);
  fit(result.one_step);
  return result;
}

}  // namespace

Convergence study_convergence(const scene::Scene& scene, std::span<const scene::Lane> lanes,
                              const ConvergenceOptions& options, const Progress& progress) {
  std::vector<integrators::Method> methods;
  for (const scene::Lane& lane : lanes) methods.push_back(sim::resolve_method(scene, lane.method));
  const auto model = std::make_shared<const physics::Model>(scene);

  Convergence study{.until = options.until};
  std::map<bool, Reference>
      references;  // A caution's `do` is part of the motion, for the lanes that heed it.
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    Progress piece = progress.nth(i, lanes.size());
    const bool cautions = lanes[i].cautions;
    if (!references.contains(cautions)) {
      references[cautions] = reference_at(model, lanes[i], options.until, piece.part(0, 0.5));
      piece = piece.part(0.5, 1);
    }
    const Reference& reference = references[cautions];
    study.exact_reference = reference.exact;
    study.reference_accuracy = std::max(study.reference_accuracy, reference.accuracy);
    if (reference.accuracy > 1e-6 * (1 + ode::max_norm(reference.u))) {
      study.warning = fmt::format(
          "The reference is itself uncertain by about {}, as happens in chaos, after impacts and with rules.",
          base::format_digits(reference.accuracy, 1));
    }
    study.lanes.push_back(study_lane(model, lanes[i], methods[i], reference, options, piece));
  }
  return study;
}

}  // namespace phasebox::analysis
