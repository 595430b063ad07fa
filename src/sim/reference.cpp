#include "sim/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/number.hpp"

namespace phasebox::sim {
namespace {

/// Lanes count up from 0, and their references down from this.
constexpr int reference_id = -1;

/// Radau's three coupled stages cost too much on more particles than this.
constexpr std::size_t most_particles_for_radau = 200;

}  // namespace

Reference::Reference(std::shared_ptr<const physics::Model> model, const scene::Lane& lane)
    : in_sandbox_(false) {
  adopt(std::move(model), true);
  settings_.dt = std::min(settings_.dt, lane.dt);
  settings_.cautions = lane.cautions;
  if (lane.constraints == scene::ConstraintMode::penalty) {
    settings_.constraints = lane.constraints;
    settings_.penalty = lane.penalty;
  }
  for (std::size_t run = 0; run < choices_.size(); ++run) runs_.emplace_back(spec_of(run), reference_id);
}

Reference::Reference(std::shared_ptr<const physics::Model> model, bool as_written,
                     std::optional<std::uint32_t> focus, RecordedLane& parent)
    : focus_(focus) {
  adopt(std::move(model), as_written);
  for (std::size_t run = 0; run < choices_.size(); ++run)
    runs_.emplace_back(spec_of(run), reference_id - parent.id(), parent);
}

Reference::Reference(std::shared_ptr<const physics::Model> model, bool as_written,
                     std::optional<std::uint32_t> focus, const Saved& saved, Recording recording)
    : focus_(focus), choices_(saved.choices), doubt_(saved.doubt), extent_(saved.extent) {
  adopt(std::move(model), as_written);
  runs_.emplace_back(spec_of(0), saved.runs[0], std::move(recording));
  runs_.emplace_back(spec_of(1), saved.runs[1], Recording());
}

void Reference::reconfigure(std::shared_ptr<const physics::Model> model, bool as_written,
                            std::optional<std::uint32_t> focus, const CarryOver* carry_over) {
  focus_ = focus;
  adopt(std::move(model), as_written);
  for (std::size_t run = 0; run < runs_.size(); ++run) runs_[run].reconfigure(spec_of(run), carry_over);
}

void Reference::adopt(std::shared_ptr<const physics::Model> model, bool as_written) {
  exact_.reset();
  model_ = std::move(model);
  norm_ = ErrorNorm(*model_);
  settings_ = {.label = "Reference",
               .dt = model_->scene().simulation.dt,
               .contacts = model_->scene().simulation.contacts};
  if (settings_.contacts == scene::ContactMode::naive) settings_.contacts = scene::ContactMode::caution;
  if (as_written && !exact_.emplace(*model_).known()) exact_.reset();
}

LaneSpec Reference::spec_of(std::size_t run) const {
  const bool implicit = choices_[run].implicit();
  scene::Lane settings = settings_;
  settings.method = implicit ? "radau5" : "dopri5";
  // Radau's error estimate is of lower order than its result, which is far better than it promises.
  settings.tolerance = (implicit ? 1e-11 : 1e-13) * (run == 0 ? 1 : 10);
  settings.dt *= run == 0 ? 1 : std::numbers::phi;
  return {model_,
          settings,
          std::make_shared<integrators::Method>(*integrators::find_builtin(settings.method)),
          in_sandbox_,
          focus_,
          true};
}

/// An error estimate says nothing of a pulse that falls between a step's stages, so steps stay within dt for
/// as long as that is affordable. The looser run's land elsewhere, so that what thresholds let pass shows
/// too.
double Reference::longest_step(std::size_t run, double goal) const {
  // Rules act once a step, so whatever the tolerance their error is proportional to its length.
  const double pieces = model_->scene().rules.empty() ? 1 : in_sandbox_ ? 16 : 1024;
  const double most_steps = (in_sandbox_ ? 2e5 : 4e6) / static_cast<double>(model_->size() + 20);
  const double duration = goal - model_->scene().start;
  return std::max(std::min(settings_.dt, duration) / pieces, duration / most_steps) *
         (run == 0 ? 1 : std::numbers::phi);
}

/// A run that crawls is not worth waiting for if lanes are waiting too, or if it only checks a formula.
bool Reference::keeps_going(const step::Lane& lane) const {
  constexpr std::uint64_t trials_before_giving_up = 2000;
  const bool patient = !in_sandbox_ && !exact_;
  return lane.running() && (patient || lane.state().headway.trials < trials_before_giving_up);
}

bool Reference::step_towards(double t) {
  if (step(0, t) || step(1, t)) return true;
  if (!doubt_) compare_runs();
  return false;
}

bool Reference::step_tight_run(double t) { return step(0, t); }

bool Reference::step(std::size_t run, double goal) {
  if (!keeps_going(runs_[run].lane()) || runs_[run].lane().reached(goal)) return false;
  const step::LaneState& state = runs_[run].lane().state();
  const std::uint64_t rejected = state.counts.rejected;
  const double until = std::min(goal, state.t + longest_step(run, goal));
  if (!runs_[run].step(until)) return false;
  if (run == 0) extent_ = std::max(extent_, norm_(state.u, model_->start()));
  // An explicit step that was as long as it may be cannot be beaten.
  const bool unbeatable = state.t == until && !choices_[run].implicit();
  if (unbeatable || model_->size() > most_particles_for_radau || model_->has_contacts()) return true;
  if (choices_[run].note_step(state.last_h, 1 + state.counts.rejected - rejected))
    runs_[run].reconfigure(spec_of(run), nullptr);
  return true;
}

void Reference::compare_runs() {
  const step::LaneState& tight = tight_run().state();
  const auto distrust = [&](const std::string& why) {
    doubt_ = {tight.t,
              "The reference cannot be trusted from t = " + base::format_digits(tight.t, 3) + ". " + why};
  };
  const bool both_arrived = std::ranges::all_of(
      runs_, [&](const RecordedLane& run) { return keeps_going(run.lane()) || run.lane().state().finished; });
  // A hundredth of the motion is about what shows on a plot.
  const double visible = 1e-2 * extent_ + 1e-12 * ode::max_norm(tight.u);
  const double spread = norm_(tight.u, runs_[1].lane().state().u);
  if (exact_) {
    if (both_arrived && norm_(tight.u, exact_->at(tight.t)) > visible + 100 * spread)
      distrust("The scene's exact solution does not solve its equations: check the formula and its start.");
  } else if (!both_arrived) {
    const std::string& message = (tight_run().running() ? runs_[1].lane().state() : tight).message;
    distrust(message.empty() ? "Its steps have become too short to keep up." : message);
  } else if (spread > visible) {
    distrust("Two very tight runs have parted, as they do in chaos.");
  }
}

double Reference::accuracy() const {
  if (exact_) return 0;
  // In smooth motion the looser run's error is several times the tight one's. Otherwise the two are alike.
  const scene::Scene& scene = model_->scene();
  const bool smooth = scene.rules.empty() && scene.cautions.empty() && !model_->has_contacts();
  return norm_(runs_[0].lane().state().u, runs_[1].lane().state().u) * (smooth ? 0.25 : 2);
}

std::optional<ode::Vector> Reference::state_at(double t) {
  if (exact_) return exact_->at(t);
  if (!tight_run().reached(t) && !tight_run().state().finished) return std::nullopt;
  return tight_run().state().u;
}

void Reference::measure(RecordedLane& recorded) {
  const step::LaneState& state = recorded.lane().state();
  if (!exact_ && !recorded.lane().reached(tight_run().state().t)) return;
  if (const auto truth = state_at(state.t)) recorded.note_error(norm_(state.u, *truth), *truth);
}

Reference::Saved Reference::save() const {
  return {{runs_[0].save(), runs_[1].save()}, choices_, doubt_, extent_};
}

}  // namespace phasebox::sim
