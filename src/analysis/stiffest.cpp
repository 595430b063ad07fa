#include "analysis/stiffest.hpp"

#include <algorithm>
#include <cmath>

#include "sim/reference.hpp"

namespace phasebox::analysis {

StiffestMoment stiffest_moment(const std::shared_ptr<const physics::Model>& model, const scene::Lane& lane,
                               double until, const Progress& progress) {
  scene::Lane rigid = lane;
  rigid.constraints = scene::ConstraintMode::project;
  const double first = model->scene().start;
  if (until <= first) {
    step::Lane start(model, rigid, *integrators::find_builtin("euler"));
    return {.t = first,
            .spectrum = spectrum_of(start.system(), start.state().u, first, progress),
            .state = start.state()};
  }
  sim::Reference reference(model, rigid);
  // On the way, the extreme eigenvalues are enough. All of them are found only at the moment that wins.
  constexpr std::size_t coordinates_on_the_way = 80;
  const auto stiffness_of = [&](step::Lane& run) {
    const double share = (run.state().t - first) / (until - first);
    const Progress quiet = progress.part(share, share);
    return std::abs(
        spectrum_of(run.system(), run.state().u, run.state().t, quiet, coordinates_on_the_way).stiffest());
  };
  // The run's steps crowd where the motion is fast. A small scene is examined at each, a larger one at every
  // few.
  const std::uint64_t stride = 1 + std::min<std::uint64_t>(model->start().size() / 12, 40);

  step::LaneState stiffest = reference.tight_run().state();
  double most = stiffness_of(reference.tight_run());
  while (!reference.tight_run().reached(until) && reference.step_tight_run(until)) {
    step::Lane& run = reference.tight_run();
    progress.report(run.state().t, first, until);
    if (run.state().counts.steps % stride != 0 && !run.reached(until)) continue;
    if (const double stiffness = stiffness_of(run); stiffness > most * (1 + 1e-7)) {
      most = stiffness;
      stiffest = run.state();
    }
  }

  step::Lane& run = reference.tight_run();
  StiffestMoment moment{.t = stiffest.t, .state = stiffest};
  if (!run.reached(until) && !run.state().finished) {
    moment.warning =
        "The true run could not be followed to the end, so this is its stiffest moment so far. " +
        run.state().message;
  }
  run.restore(stiffest);
  moment.spectrum = spectrum_of(run.system(), stiffest.u, stiffest.t, progress.part(1, 1));
  return moment;
}

std::optional<Spectrum> own_spectrum(const std::shared_ptr<const physics::Model>& model,
                                     const scene::Lane& settings, const integrators::Method& method,
                                     const StiffestMoment& moment, const Progress& progress) {
  const physics::Enforcement held = step::enforcement_of(settings, method);
  const bool adds_modes = held.feedback > 0 || held.mode == scene::ConstraintMode::penalty;
  if (!held.position_based && (!adds_modes || model->contents().constraints.empty())) return std::nullopt;
  step::Lane lane(model, settings, method);
  lane.take_over(moment.state, 0);
  return (held.position_based ? position_based_spectrum : spectrum_of)(lane.system(), lane.state().u,
                                                                       moment.t, progress, exact_coordinates);
}

}  // namespace phasebox::analysis
