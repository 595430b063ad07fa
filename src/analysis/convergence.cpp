#include "analysis/convergence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "analysis/reference.hpp"
#include "elements/registry.hpp"
#include "integrators/multistep.hpp"
#include "step/lane.hpp"
#include "step/methods.hpp"

namespace phasebox::analysis {
namespace {

using Model = std::shared_ptr<const physics::Model>;

/// The largest error in `u`, and whether it is more than rounding can add up to in this many steps. Rounding
/// goes by the size of the particle or variable that has the error, so that a far-away one does not hide it.
void measure(ErrorPoint& point, const physics::Model& model, const sim::ErrorNorm& norm, const ode::Vector& u,
             const ode::Vector& truth, double steps, double extent) {
  const ode::Layout& layout = model.layout();
  double worst = 0;
  double size = 0;
  for (std::size_t i = 0; i < layout.nodes(); ++i) {
    const ode::Node node = layout.node(i);
    double own_error = 0;
    double own_size = extent;
    for (std::size_t axis = 0; axis < node.width; ++axis) {
      for (const std::size_t k : {node.index(axis), node.highest(axis)}) {
        own_error = std::max(own_error, norm.weight(k) * std::abs(u[k] - truth[k]));
        own_size = std::max(
            {own_size, norm.weight(k) * std::abs(truth[k]), norm.weight(k) * std::abs(model.start()[k])});
      }
    }
    if (own_error > worst) std::tie(worst, size) = std::pair(own_error, own_size);
  }
  point.error = worst;
  point.use =
      worst > std::numeric_limits<double>::epsilon() * size * (50 + steps) ? Use::used : Use::too_small;
}

ErrorPoint error_at_end(step::Lane& lane, const Truth& truth, double until, const Progress& progress) {
  const double start = lane.state().t;
  while (lane.step(until)) progress.report(lane.state().t, start, until);
  const step::LaneState& state = lane.state();
  const auto steps = static_cast<double>(state.counts.steps);
  ErrorPoint point{
      .dt = lane.method().adaptive() && steps > 0 ? (state.t - start) / steps : lane.settings().dt,
      .tolerance = lane.settings().tolerance,
      .evaluations = state.counts.evaluations};
  if (state.status != step::Status::ok) return point;
  measure(point, lane.model(), truth.norm, state.u, truth.u, steps, truth.extent);
  if (*point.error <= 10 * truth.accuracy) point.use = Use::too_small;
  // Roundings to a float add up like a random walk, and at this level they bend the slope.
  const double roundings = 3 * std::numeric_limits<float>::epsilon() *
                           truth.norm(truth.u, ode::Vector(truth.u.size())) * std::sqrt(steps);
  if (lane.settings().precision == scene::Precision::single && *point.error <= roundings)
    point.use = Use::too_small;
  if (point.used() && *point.error > truth.extent) point.use = Use::too_large;
  if (point.used() && point.dt > until - start) point.use = Use::off_slope;  // The step was cut short.
  return point;
}

/// A method with memory is measured on its first step of its own, taken from the true solution.
ErrorPoint error_of_one_step(step::Lane& lane, const sim::ErrorNorm& norm, double h,
                             const Progress& progress) {
  const scene::Lane& settings = lane.settings();
  ErrorPoint point{.dt = h, .tolerance = settings.tolerance};
  const auto integrator = lane.method().make(lane.options());
  ode::Memory memory;
  ode::Vector u = lane.state().u;
  ode::Vector next(u.size());
  const integrators::Method& method = lane.method();
  const int steps = method.multistep     ? static_cast<int>(method.multistep->steps())
                    : method.remembers() ? 2
                                         : 1;
  for (int step = 0; step < steps; ++step) {
    ode::Equation f(lane.system());
    const double t = lane.state().t + step * h;
    const ode::Outcome outcome = integrator->step(f, u, t, h, next, memory);
    if (!outcome.failure && !lane.system().finish_step(next)) return point;
    std::optional<ode::Vector> truth = follow_exactly(lane.system(), u, t, h, progress);
    if (outcome.failure || !std::isfinite(outcome.error) || !truth) return point;
    u = std::move(*truth);
    point.evaluations = f.evaluations();
  }
  // The true step is itself good only to some hundreds of roundings.
  if (std::isfinite(ode::max_norm(next))) measure(point, lane.model(), norm, next, u, 400, 0);
  if (point.used() && *point.error > norm(u, lane.state().u)) point.use = Use::too_large;
  return point;
}

/// Says why there is no order, or why it may surprise. Empty if there is nothing to say.
std::string remark_on(const ErrorCurve& curve, const integrators::Method& method, bool mystery) {
  if (method.multistep && (method.multistep->offending_root() || method.order == 0)) return method.expect;
  const Use finest = curve.points.back().use;
  if (curve.order) {
    if (finest != Use::used && finest != Use::too_small)
      return "The smallest steps leave the slope that the longer ones show, so the order may be misleading.";
    if (mystery || method.adaptive() || method.order == 0 || std::abs(*curve.order - method.order) < 0.6)
      return {};
    if (*curve.order > method.order) {
      return fmt::format(
          "The slope is {:.2f}, above this method's usual order of {}. Here its leading error term "
          "nearly cancels, which it may not at another time or with smaller steps.",
          *curve.order, method.order);
    }
    return fmt::format(
        "The slope is {:.2f}, below this method's usual order of {}. Jumps in a force, impacts, rules, rods, "
        "wires, "
        "dampers and stiffness can all cost a method its order.",
        *curve.order, method.order);
  }
  const std::string none = "There is no order to report: ";
  if (finest == Use::stopped) return none + "even the run with the smallest step stops early.";
  if (finest == Use::too_large)
    return none + "even the smallest step's error is as large as the motion itself.";
  if (std::ranges::count(curve.points, Use::off_slope, &ErrorPoint::use) < 2 && finest == Use::too_small)
    return none + "the errors are too small to tell from rounding, or from the reference's own.";
  return none + "no run of points shows one slope. Try smaller steps, or more of them.";
}

LaneConvergence study_lane(const Model& model, const scene::Lane& settings, const integrators::Method& method,
                           const Truth& truth, const ConvergenceOptions& options, const Progress& progress) {
  LaneConvergence result{.settings = settings, .adaptive = method.adaptive()};
  result.settings.method = method.id;
  step::Lane at_start(model, settings, method);
  for (int level = 0; level < options.levels; ++level) {
    // To an adaptive method dt is only a guess, and may be longer than the whole run.
    const double h = std::ldexp(
        method.adaptive() ? std::min(settings.dt, (options.until - model->scene().start) / 16) : settings.dt,
        -level);
    scene::Lane finer = settings;
    if (method.adaptive()) {
      finer.tolerance /= std::pow(10, level);
      if (finer.absolute_tolerance) *finer.absolute_tolerance /= std::pow(10, level);
    } else {
      finer.dt = h;
    }
    // Each level takes about as long as all before it.
    const Progress piece =
        progress.part(std::ldexp(1, level - options.levels), std::ldexp(2, level - options.levels));
    result.one_step.points.push_back(error_of_one_step(at_start, truth.norm, h, piece.part(0, 0)));
    step::Lane lane(model, finer, method);
    result.at_end.points.push_back(error_at_end(lane, truth, options.until, piece));
    // Every run is apt to warn of the same thing, each with its own numbers.
    if (result.warnings.empty()) result.warnings = step::sentences_of(lane.warnings());
  }
  fit_order(result.at_end, method.order, method.adaptive());
  fit_order(result.one_step, method.order > 0 ? method.order + 1 : 0, false);
  for (const std::string& text : {truth.warning, remark_on(result.at_end, method, settings.mystery)}) {
    if (!text.empty()) result.warnings.push_back(text);
  }
  const bool lost_order =
      !(result.at_end.order > method.order - 0.6) && result.at_end.points.back().use != Use::too_small;
  if (lost_order && at_start.has_switches() && !step::lands_on_switches(settings, method))
    result.warnings.emplace_back(
        "A step across a jump in a force is only first order. Set switches = true to land on them.");
  return result;
}

}  // namespace

Convergence study_convergence(const scene::Scene& scene, std::span<const scene::Lane> lanes,
                              const ConvergenceOptions& options, const Progress& progress) {
  return study_convergence(std::vector(lanes.size(), elements::make_model(scene)), lanes, options, progress);
}

Convergence study_convergence(std::span<const std::shared_ptr<const physics::Model>> models,
                              std::span<const scene::Lane> lanes, const ConvergenceOptions& options,
                              const Progress& progress) {
  std::vector<integrators::Method> methods;
  methods.reserve(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i)
    methods.push_back(step::resolve_method(models[i]->scene(), lanes[i].method));

  Convergence study{.until = options.until};
  // A caution's `do` is part of the motion, for the lanes that heed it, and so is a penalty spring.
  std::map<std::tuple<const physics::Model*, bool, double>, Truth> references;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].track) {
      study.lanes.emplace_back().settings = lanes[i];  // A table has only the one step.
      continue;
    }
    Progress piece = progress.nth(i, lanes.size());
    const auto& model = models[i];
    scene::Lane solved = lanes[i];
    const bool springy = step::enforcement_of(solved, methods[i]).mode == scene::ConstraintMode::penalty &&
                         !model->contents().constraints.empty();
    if (!springy) solved.constraints = scene::ConstraintMode::project;
    const std::tuple motion(model.get(), solved.cautions, springy ? solved.penalty : 0);
    if (!references.contains(motion)) {
      references[motion] = reference_at(model, solved, options.until, piece.part(0, 0.5));
      piece = piece.part(0.5, 1);
    }
    const Truth& reference = references[motion];
    study.exact_reference = reference.exact;
    study.reference_accuracy = std::max(study.reference_accuracy, reference.accuracy);
    if (!reference.warning.empty()) study.warning = reference.warning;
    study.lanes.push_back(study_lane(model, lanes[i], methods[i], reference, options, piece));
    if (springy) {
      study.lanes.back().warnings.emplace_back(
          "This is measured against the motion on penalty springs. No step makes those as rigid as the rods "
          "and wires.");
    }
  }
  return study;
}

}  // namespace phasebox::analysis
