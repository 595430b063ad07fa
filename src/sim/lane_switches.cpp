// What a lane does about jumps in a typed force.
//
// With `switches` on, no step straddles one. Ending a step just past the jump is not enough, since its last
// stage would feel the new force with its full weight. So the lane closes in with steps that each cover nine
// tenths of the way, and goes across in a step too short to matter.
//
// With `switches` off the method steps as it likes, and the lane only warns of what it missed.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "sim/lane.hpp"

namespace phasebox::sim {
namespace {

/// After twelve approaches, each ten times closer, the rest is 1e-12 of a step. More than this many means
/// that rounding keeps the state from getting closer.
constexpr int most_approaches = 16;

/// This many crossings in a row with no time between them are chatter, and not particles that cross together.
constexpr int crossings_of_chatter = 4;

/// A lane with more unknowns or switches than this does not look for what it missed, which would cost too
/// much.
constexpr std::size_t most_watched = 200;

/// Those of 200 particles. A step reads each pair's switches some ten times.
constexpr std::size_t most_pairs_landed_on = 20'000;

}  // namespace

void Lane::set_up_switches() {
  // A reference's tight error control finds a crowd's jumps for less.
  const bool asked_for = settings_.switches && !settings_.is_reference;
  if (!jumps_.emplace(dynamics_, asked_for ? most_pairs_landed_on : most_watched).switches().any_typed())
    jumps_.reset();
}

/// Of an implicit method's stages, only the last guess at each counts.
void Lane::watch_stages() {
  constexpr std::size_t most_stages = 16;
  if (!settings_.switches || settings_.is_reference || !has_switches()) return;
  equation_.keep_stages(method_.implicit ? static_cast<std::size_t>(method_.coupled_stages) : most_stages);
}

/// A stage that lies past a switch can be thrown back so hard that the step's own curve never gets there. And
/// one of Yoshida's looks back in time, at the switch that has just been crossed.
Lane::Decision Lane::keep_stages_off_switches(Trial& trial, double instant) {
  if (trial.h <= instant) return Decision::accept;
  std::optional<double> least;
  for (const ode::Equation::Stage& stage : equation_.stages()) {
    if (const auto share = jumps_->flip_towards(state_.u, state_.t, stage))
      least = std::min(least.value_or(1), *share);
  }
  // A path that runs along a switch has stages on both sides, however short the step.
  constexpr int most_held_back = 200;
  int& held_back = state_.switching.held_back;
  if (!least && trial.aim == 0) held_back = 0;
  if (!least || held_back == most_held_back) return Decision::accept;
  ++held_back;
  trial.aim = std::max(0.9 * *least * trial.h, instant / 2);
  if (trial.proposal == 0) trial.proposal = trial.h;
  state_.switching.approaches = 0;
  return Decision::aim;
}

/// As for cautions: five, and as many again for each dt that an adaptive step spans.
int Lane::samples_for(double h) const {
  if (settings_.is_reference) return 5;  // Its steps are short already.
  return static_cast<int>(std::clamp(5 * std::round(h / settings_.dt), 5.0, 10'000.0));
}

Lane::Decision Lane::meet_switches(Trial& trial) {
  if (trial.crosses) return Decision::accept;
  LaneState::Switching& switching = state_.switching;
  const Curve curve = trial_curve(trial);
  if (switching.quick_crossings >= crossings_of_chatter) {
    // There is no closing in on a switch that flips back at once. It is met as a caution is.
    if (!jumps_->ends_near(curve, switching.sizes) && !trial.last_chance) return Decision::halve;
    if (jumps_->count_flips(state_.u, state_.t, next_, trial.end) == 0 &&
        !jumps_->sticking(next_, trial.end, std::min(8 * trial.h, until_ - trial.end))) {
      switching.quick_crossings = 0;
    }
    return Decision::accept;
  }

  // A stage may lie a little beyond the step's end, so the search does too.
  const double to = std::min(1.05, std::max(1.0, (until_ - state_.t) / trial.h));
  const double instant =
      std::max(1e-12 * next_h(), 64 * std::numeric_limits<double>::epsilon() * std::abs(state_.t));
  const auto flip = jumps_->first_flip(curve, 0, to, samples_for(trial.h), 1e-3, instant / trial.h / 4);
  if (!flip) return keep_stages_off_switches(trial, instant);

  const double way = flip->after * trial.h;
  trial.crosses = way <= instant || switching.approaches >= most_approaches;
  trial.aim = trial.crosses ? std::min(std::max(2 * way, instant / 2), trial.h) : 0.9 * way;
  if (trial.proposal == 0) trial.proposal = trial.h;
  return Decision::aim;
}

/// Call before the trial is taken into the state.
void Lane::note_switches(const Trial& trial) {
  LaneState::Switching& switching = state_.switching;
  if (!settings_.switches) return look_for_missed(trial);
  if (switching.quick_crossings >= crossings_of_chatter) return;
  if (trial.crosses) ++switching.quick_crossings;
  if (trial.h > 1e-6 * next_h()) switching.quick_crossings = 0;
  switching.approaches = trial.aim > 0 && !trial.crosses ? switching.approaches + 1 : 0;
}

/// As an adaptive method's error: over 1 if the trial may have leapt over a force of short range.
double Lane::leap_error() const {
  double leap = 0;
  for (const auto& force : dynamics_.forces())
    leap = std::max(leap,
                    force->leap(model_->positions(state_.u), model_->positions(next_), dynamics_.mobility()));
  double error = 1;
  for (int i = 0; i < method_.estimate_order; ++i) error *= leap;
  return error;
}

void Lane::look_for_missed(const Trial& trial) {
  const physics::Switches& switches = jumps_->switches();
  if (state_.missed || std::max(switches.size(), state_.u.size()) > most_watched) return;
  if (trial.changes.positions || trial.changes.velocities || aftermath_.disturbed) return;
  // Close looks are for the first steps, which grow fivefold each while nothing happens, and for rare long
  // ones.
  const int affordable = 8 + static_cast<int>(20'000 / (state_.counts.steps + 1));
  const int samples = std::min(samples_for(trial.h), affordable);
  const bool long_step = method_.adaptive() && trial.h > 4 * settings_.dt;

  if (switches.size() > 0 && (long_step || jumps_->count_flips(state_.u, state_.t, next_, trial.end) >
                                               (method_.adaptive() ? 0 : 1))) {
    // An error estimate can underrate a jump that it does feel about a thousandfold.
    const double allowed =
        options_.tolerance.absolute + options_.tolerance.relative * ode::max_norm(state_.u);
    if (const auto flip =
            jumps_->missed_jump(trial_curve(trial), samples, method_.adaptive() ? 1e4 * allowed : HUGE_VAL)) {
      state_.missed = {
          fmt::format("The step from t = {:.4g} to {:.4g} leapt over the switch {} at t = {:.4g}, so the "
                      "result may be wrong. Set switches = true to land on it, or {}.",
                      state_.t, trial.end, base::in_quotes(switches.text(flip->which)),
                      state_.t + flip->after * trial.h,
                      method_.adaptive() ? "set a max_step" : "take smaller steps"),
          Remedy::switches};
      return;
    }
  }
  const bool growing = trial.h > 2 * state_.last_h && !method_.implicit;
  if (!long_step || contacts_ || !(growing || switches.any_reads_time())) return;
  if (const auto share = jumps_->missed_pulse(trial_curve(trial), samples, options_.tolerance, !growing)) {
    state_.missed = {
        fmt::format("The step from t = {:.4g} to {:.4g} leapt over a pulse in the force near t = {:.4g}, "
                    "so the result may be wrong. Set a max_step shorter than the pulse.",
                    state_.t, trial.end, state_.t + *share * trial.h)};
  }
}

/// Says what holds the motion, if it sticks on a switch within this time.
std::optional<std::string> Lane::sticking(double reach) {
  if (!jumps_ || jumps_->switches().size() == 0) return std::nullopt;
  const auto which = jumps_->sticking(state_.u, state_.t, std::min(reach, until_ - state_.t));
  if (!which) return std::nullopt;
  return fmt::format(
      "the motion sticks on the switch {}, where the force jumps and pushes back from both sides",
      base::in_quotes(jumps_->switches().text(*which)));
}

/// A fixed step has no result. An equation whose force jumps can lack a root for that reason alone.
Lane::Decision Lane::meet_failure(const Trial& trial, const char* failure) {
  if (!has_switches()) return stop(Status::stalled, failure);
  if (const auto cause = sticking(4 * trial.h))
    return stop(Status::stalled, fmt::format("{}, since {}", failure, *cause));
  if (settings_.switches && !trial.last_chance) return Decision::halve;
  const auto flip = jumps_->ahead(state_.u, state_.t, std::min(2 * trial.h, until_ - state_.t));
  if (!flip) return stop(Status::stalled, failure);
  const std::string cause =
      "the force jumps at the switch " + base::in_quotes(jumps_->switches().text(flip->which));
  if (!settings_.switches)
    state_.missed = {"Here " + cause + ". Set switches = true to land on it.", Remedy::switches};
  return stop(Status::stalled, fmt::format("{}, in which {}", failure, cause));
}

/// An adaptive method shortens its steps until the chatter is within its tolerance, and then gets nowhere.
void Lane::check_for_chatter() {
  constexpr std::uint64_t trials_between_checks = 100;
  if (!jumps_ || (state_.counts.steps + state_.counts.rejected + 1) % trials_between_checks != 0) return;
  std::uint64_t& stuck = state_.switching.stuck_trials;
  const std::optional<std::string> cause = sticking(20 * state_.last_h);
  // Chatter can hide from one look, and a turning point can pass for it, so the count is built up and let
  // down.
  stuck = cause ? stuck + trials_between_checks : stuck - std::min(stuck, trials_between_checks / 2);
  if (!cause || stuck < 3 * trials_between_checks) return;
  constexpr std::string_view advice = "A smooth force, such as tanh(v/0.001) for sign(v), avoids that";
  if (!state_.chatter) {
    state_.chatter = {
        fmt::format("By t = {:.4g} {}. The jitter and creep from there on are the method's. {}.", state_.t,
                    *cause, advice)};
  }
  // These take a second or two.
  const std::uint64_t affordable = (method_.implicit ? 100'000 : 10'000'000) / (state_.u.size() + 14);
  if (method_.adaptive() && (stuck > affordable || state_.headway.trials > 500))
    stop(Status::stalled, fmt::format("{}. {}", *cause, advice));
}

}  // namespace phasebox::sim
