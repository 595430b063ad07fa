// What a lane does once a step stands: the changes that its rules and cautions ask for.

#include <fmt/format.h>

#include "sim/lane.hpp"

namespace phasebox::sim {

void Lane::take_effect(const Changes& changes) {
  dynamics_.set_variables(state_.variables);
  if (!changes.positions && !changes.velocities && !(changes.variables && dynamics_.reads_variables()))
    return;
  // The slope is still the one from before the change.
  intervene([&] {
    if (changes.positions || changes.velocities) return_to_constraints();
    if (contacts_ && changes.positions) contacts_->clear_overlaps(state_.u, state_.t, false);
  });
}

/// Logs a crossing, and runs its caution's `do`.
Changes Lane::fire(const Crossing& crossing, double h, int halvings) {
  const scene::Caution& caution = model_->scene().cautions[crossing.caution];
  ++state_.counts.events;
  if (events_.size() < most_events) {
    events_.push_back({state_.t, EventKind::caution, caution.name, crossing.value,
                       script_.subject(crossing.caution).value_or(focus_), halvings});
  }
  if (caution.assignments.empty()) return {};
  slope();
  next_ = state_.u;
  next_variables_ = state_.variables;
  const Changes changes = script_.run_caution(crossing.caution, {next_, next_variables_, state_.t}, h);
  if (!bounded(next_) || !bounded(next_variables_)) {
    stop(Status::diverged,
         fmt::format("\"{}\" set a value that is not finite, or is past 1e100", caution.name));
    return {};
  }
  std::swap(state_.u, next_);
  state_.variables = next_variables_;
  take_effect(changes);
  return changes;
}

void Lane::respond_to_jump() {
  if (!cautions_) return;
  for (const Crossing& crossing : cautions_->after_jump({state_.u, state_.variables, state_.t})) {
    if (running()) fire(crossing, state_.last_h, static_cast<int>(rejected_.size()));
  }
}

void Lane::respond(const Trial& trial) {
  state_.variables = next_variables_;
  take_effect(trial.changes);
  for (std::size_t k = 0; cautions_ && running() && k < cautions_->crossings().size(); ++k) {
    const Changes changes = fire(cautions_->crossings()[k], trial.h, trial.halvings);
    if (changes.positions || changes.velocities) cautions_->note_do_moved(k);
  }
}

}  // namespace phasebox::sim
