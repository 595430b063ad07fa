#include "analysis/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/number.hpp"
#include "integrators/exact_step.hpp"
#include "sim/reference.hpp"

namespace phasebox::analysis {

Truth reference_at(const std::shared_ptr<const physics::Model>& model, const scene::Lane& lane, double until,
                   const Progress& progress) {
  sim::Reference reference(model, lane);
  while (reference.step_towards(until)) {
    const double t = (reference.runs()[0].lane().state().t + reference.runs()[1].lane().state().t) / 2;
    progress.report(t, model->scene().start, until);
  }
  std::optional<ode::Vector> u = reference.state_at(until);
  if (!u) {
    const step::LaneState& end = reference.tight_run().state();
    throw std::runtime_error(
        fmt::format("there is no reference at t = {}: even a very tight run stops at t = {} ({})",
                    base::format_digits(until), base::format_digits(end.t), end.message));
  }
  if (!std::isfinite(ode::max_norm(*u))) {
    throw std::runtime_error("the scene's exact solution is not a number at t = " +
                             base::format_digits(until));
  }
  Truth truth{std::move(*u),   reference.exact(), reference.accuracy(), reference.extent(), {},
              reference.norm()};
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
  return integrators::exact_step(system, std::move(u), t, h, [&](double share) { progress.report(share); });
}

}  // namespace phasebox::analysis
