// One step of a lane:
//
//   try a step of size h                      the method
//   over a switch?     try a shorter one      with `switches` on
//   too inaccurate?    try a smaller one      adaptive methods
//   put it back on the rods and wires         with `constraints = "project"`
//   through a wall?    try h / 2              the caution mode of contacts
//   run the rules
//   past a caution?    try h / 2
//   accept; respond to crossings and impacts
//
// A trial writes only to next_ and the method's memory, so taking one back is cheap and complete.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/lane.hpp"

namespace phasebox::sim {
namespace {

/// A step halved this often is 1e-12 of itself. A value that is still not near zero must jump across it.
constexpr int most_halvings = 40;

constexpr std::uint64_t most_trials_without_headway = 1'000'000;

}  // namespace

/// Two times that differ by less than this are the same time, apart from rounding.
double Lane::slack(double t) const {
  if (std::isinf(t)) return 0;
  return 8 * std::numeric_limits<double>::epsilon() * std::abs(t) +
         1e-12 * std::min(settings_.dt, std::abs(t));
}

double Lane::next_h() const {
  if (!method_.adaptive()) return settings_.dt;
  // The error estimate knows nothing of impacts, births, rules and what a path will do next, so with those dt
  // stays an upper limit.
  const bool capped = contacts_ || jolts_ || !state_.births.empty() || script_.has_rules();
  const double wanted = state_.next_h == 0 ? settings_.dt : state_.next_h;
  return std::min(capped ? std::min(wanted, settings_.dt) : wanted, settings_.max_step.value_or(wanted));
}

Lane::Trial Lane::plan(double h, double until) const {
  const bool whole = !method_.adaptive();
  const double end = whole ? state_.grid.origin + (state_.grid.steps + 1) * h : state_.t + h;
  if (end < until - slack(until)) return {h, end, whole};
  if (end <= until + slack(until)) return {h, until, whole};
  return {.h = until - state_.t, .end = until, .proposal = h};
}

bool Lane::step(double until) {
  if (!running() || reached(until)) return false;
  // A run that can never arrive still gets a million steps: the user may only want to see it diverge.
  if (state_.counts.steps > 1'000'000 && !method_.adaptive() && std::isfinite(until) &&
      until + settings_.dt == until) {
    stop(Status::stalled, "the step is too small ever to reach the end of the run");
    return false;
  }
  const std::optional<double>& turn = model_->scene().reverse_at;
  const bool turn_is_ahead = turn && !reached(*turn);
  if (turn_is_ahead) until = std::min(until, *turn);
  const ode::RowHint particles(model_->size());
  rejected_.clear();
  const std::optional<physics::Jolt> jolt = next_jolt(until);
  const double latest = std::exchange(until, jolt ? jolt->before : until);
  if (!state_.settled) settle();
  if (!running() || (jolts_ && reached(latest))) return false;
  until_ = until;
  equation_.set_end(until, 2 * slack(until));
  if (jumps_) jumps_->switches().set_variables(state_.variables);
  // A reference's steps are as short as it can afford, so a long one gets no more samples.
  if (cautions_)
    cautions_->begin(state_, settings_.is_reference ? next_h() : settings_.dt,
                     std::min(next_h(), until - state_.t));
  const bool may_reject = method_.adaptive() || settings_.switches || cautions_ ||
                          (contacts_ && settings_.contacts == scene::ContactMode::caution);
  if (may_reject) saved_memory_ = state_.memory;

  Trial trial = plan(next_h(), until);
  while (makes_headway()) {
    trial.last_chance = trial.halvings >= most_halvings || state_.t + trial.h / 2 == state_.t;
    const Decision decision = attempt(trial);
    if (decision == Decision::stop) break;
    if (decision == Decision::accept) {
      accept(trial);
      if (jolt && reached(jolt->before) && running()) pass(*jolt, latest);
      if (turn_is_ahead && reached(*turn) && running()) reverse();
      return true;
    }
    ++state_.counts.rejected;
    state_.memory = saved_memory_;
    const double h = decision == Decision::halve ? trial.h / 2
                     : decision == Decision::aim ? trial.aim
                                                 : trial.proposal;
    const int halvings = trial.halvings + (decision == Decision::halve ? 1 : 0);
    trial = {.h = h,
             .end = state_.t + h,
             .halvings = halvings,
             .proposal = trial.proposal,
             .aim = trial.aim,
             .crosses = trial.crosses && decision == Decision::aim};
  }
  return false;
}

bool Lane::makes_headway() {
  // To an adaptive method dt is only a first guess, and may be longer than the whole run.
  const double fair_way =
      method_.adaptive() ? 1e-3 * std::min({settings_.dt, 1.0, until_}) : settings_.dt / 2;
  if (state_.t - state_.headway.from >= fair_way) state_.headway = {state_.t, 0};
  check_for_chatter();
  if (!running()) return false;
  if (++state_.headway.trials <= most_trials_without_headway) return true;
  stop(Status::stalled,
       fmt::format("{} trial steps in a row got almost nowhere", most_trials_without_headway));
  return false;
}

Lane::Decision Lane::stop(Status status, std::string_view why) {
  state_.status = status;
  state_.message = fmt::format("{} at t = {:.6g}: {}.", status == Status::diverged ? "Diverged" : "Stalled",
                               state_.t, why);
  return Decision::stop;
}

void Lane::note_rejection(const Trial& trial, RejectedTrial note, std::optional<std::uint32_t> particle) {
  note.t = state_.t;
  note.h = trial.h;
  note.halvings = static_cast<int>(rejected_.size());
  note.particle = particle.value_or(focus_);
  if (note.particle < model_->size()) {
    note.from = position(note.particle);
    note.to = model_->positions(next_)[note.particle];
  }
  rejected_.push_back(note);
}

Curve Lane::trial_curve(const Trial& trial) {
  if (!next_slope_known_) dynamics_.evaluate(next_, trial.end, next_slope_);
  next_slope_known_ = true;
  return {*model_, state_.u, slope(), next_, next_slope_, state_.t, trial.h, aftermath_.impacts};
}

Lane::Decision Lane::attempt(Trial& trial) {
  next_slope_known_ = false;
  aftermath_.clear();
  next_pile_.clear();
  if (const Decision decision = integrate(trial); decision != Decision::accept) return decision;
  if (const Decision decision = meet_constraints(trial); decision != Decision::accept) return decision;
  if (const Decision decision = meet_walls(trial); decision != Decision::accept) return decision;
  return consult_cautions(trial);
}

Lane::Decision Lane::integrate(Trial& trial) {
  if (!(trial.end > state_.t) || !std::isfinite(trial.end)) {
    return stop(Status::stalled, "the step has become too small to move time on");
  }
  if (dynamics_.exchanges_energy()) slope();
  if (slope_known_) dynamics_.remember_slope(state_.u, state_.t, slope_);
  if (jumps_) watch_stages();
  if (dynamics_.constraints() != nullptr) look_for_corner(trial);
  const std::uint64_t evaluations = equation_.evaluations();
  const ode::Outcome outcome =
      integrator_->step(equation_, state_.u, state_.t, trial.h, next_, state_.memory);
  state_.counts.evaluations += equation_.evaluations() - evaluations;
  dynamics_.forget_slope();

  if (outcome.failure != nullptr && state_.support.pile_up_curved()) {
    disturb();
    return integrate(trial);
  }
  if (settings_.switches && has_switches() && outcome.failure == nullptr && std::isfinite(outcome.error) &&
      bounded(next_)) {
    if (const Decision decision = meet_switches(trial); decision != Decision::accept) return decision;
    // Contacts and rounding may yet move the end.
    if (contacts_ || settings_.precision == scene::Precision::single) next_slope_known_ = false;
  }
  if (method_.adaptive()) {
    double error = outcome.failure != nullptr ? std::numeric_limits<double>::infinity() : outcome.error;
    // No step across a jump meets a tight tolerance, but this one is too short for its error to matter.
    if (trial.crosses && trial.h <= 1e-6 * next_h() && std::isfinite(error)) error = 0;
    if (error <= 1 && jumps_) error = std::max(error, leap_error());
    const double proposal = ode::next_step_size(trial.h, error, method_.estimate_order);
    if (!(error <= 1)) {
      trial.proposal = proposal;
      note_rejection(trial, {.cause = Rejection::error, .value = error}, std::nullopt);
      return Decision::shrink;
    }
    // A trial that was cut short, or that follows a failure, says little about how long the next may be.
    if (trial.proposal == 0) trial.proposal = proposal;
    if (trial.proposal == trial.h) trial.proposal = std::min(trial.h, proposal);
  } else if (outcome.failure != nullptr) {
    return meet_failure(trial, outcome.failure);
  }
  dynamics_.carry(next_, trial.end);
  round_to_precision(next_);
  return bounded(next_) ? Decision::accept : stop_unbounded();
}

Lane::Decision Lane::stop_unbounded() {
  const std::string what = model_->variables().places().empty() ? "a position or velocity"
                           : model_->size() == 0                ? "a variable"
                                                                : "a position, a velocity or a variable";
  if (std::isfinite(ode::max_norm(next_))) return stop(Status::diverged, what + " grew past 1e100");
  const bool looked_outside = method_.leaves_its_step && jumps_;
  return stop(
      Status::diverged,
      what + " stopped being a finite number" +
          (looked_outside
               ? "; this method asks for the force before and after its own step, where it may have no value"
               : ""));
}

Lane::Decision Lane::consult_cautions(Trial& trial) {
  if (!cautions_ && !script_.has_rules()) return Decision::accept;
  next_variables_ = state_.variables;
  model_->variables().from_state(next_, next_variables_);
  const Moment end{next_, next_variables_, trial.end};
  if (cautions_) {
    cautions_->inspect_motion(end,
                              cautions_->looks_inside() ? std::optional(trial_curve(trial)) : std::nullopt);
    if (!aftermath_.impacts.empty()) cautions_->inspect_impacts(end, trial.h, aftermath_.impacts);
  }
  if (script_.has_rules()) {
    trial_curve(trial);  // The energy before the rules is needed to book their work.
    trial.changes = script_.run_rules(end, trial.h);
    if (!bounded(next_) || !bounded(next_variables_)) {
      return stop(Status::diverged, "a rule gave a value that is not finite, or is past 1e100");
    }
  }
  if (!cautions_) return Decision::accept;
  if (trial.changes.any()) cautions_->inspect_after_rules(end);
  if (const auto loose = cautions_->excuse_piled(state_.support.pile.particles); loose && !state_.missed) {
    state_.missed = {
        fmt::format("From t = {:.4g} \"{}\" reads a velocity in a pile. Its crossings are found only to "
                    "within a step, and the pile's trembling counts too.",
                    state_.t, model_->scene().cautions[*loose].name)};
  }

  for (const Crossing& crossing : cautions_->crossings()) {
    if (crossing.close_enough) continue;
    if (trial.last_chance) {
      state_.message = fmt::format("At t = {:.6g} the threshold of \"{}\" was not met: its value jumps.",
                                   trial.end, model_->scene().cautions[crossing.caution].name);
      continue;
    }
    note_rejection(trial, {.cause = Rejection::caution, .caution = crossing.caution, .value = crossing.value},
                   script_.subject(crossing.caution));
    return Decision::halve;
  }
  return Decision::accept;
}

void Lane::accept(Trial& trial) {
  if (jumps_) note_switches(trial);
  std::swap(state_.u, next_);
  model_->variables().from_state(state_.u, state_.variables);
  std::swap(slope_, next_slope_);
  slope_known_ = next_slope_known_;
  state_.t = trial.end;
  state_.grid = trial.whole ? LaneState::TimeGrid{state_.grid.origin, state_.grid.steps + 1}
                            : LaneState::TimeGrid{state_.t, 0};
  state_.last_h = trial.h;
  if (method_.adaptive()) state_.next_h = trial.proposal;
  state_.dissipated += trial.exchange.dissipated;
  state_.work += trial.exchange.work;
  ++state_.counts.steps;

  if (aftermath_.disturbed) state_.memory.forget();
  std::swap(state_.support.pile, next_pile_);
  if (contacts_) book_contacts(trial.halvings);
  if (cautions_ || trial.changes.any()) respond(trial);
  if (running()) settle();
  if (settings_.precision == scene::Precision::single) {
    // Rules and contacts work in full precision, and a slope kept for the next step is from before rounding.
    if (round_to_precision(state_.u)) slope_known_ = false;
    model_->variables().from_state(state_.u, state_.variables);
    if (!method_.remembers()) state_.memory.forget();
  }
  if (!cautions_) return;
  if (const auto exhausted = cautions_->finish({state_.u, state_.variables, state_.t}, state_.returning);
      exhausted && running()) {
    stop(Status::stalled,
         fmt::format("the bounces at \"{}\" have died away, and its `do` can no longer hold the motion back "
                     "(Zeno's paradox). Rest needs a wall, or a force that ends",
                     model_->scene().cautions[*exhausted].name));
  }
}

}  // namespace phasebox::sim
