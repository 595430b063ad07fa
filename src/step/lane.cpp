// One step of a lane:
//
//   stops       how far may it go?                        a jump in a path, a reversal, the end of the run
//   integrate   the method proposes a trial               and an adaptive one its error
//   judge       each source accepts it, or shortens it    a wall, a switch, a caution
//   accept      the trial's end becomes the state
//   respond     each source acts on what it found         a bounce, a flip, a `do`
//   settle      until nothing more follows from that

#include "step/lane.hpp"

#include "step/landing.hpp"
#include "step/methods.hpp"

namespace phasebox::step {
namespace {

/// Those that amend a trial come before those that only look at it.
constexpr std::array make_sources{constraint_events, release_events, contact_events, leap_events,
                                  point_events,      switch_events,  rule_events,    caution_events,
                                  emitter_events,    path_events,    reversal_events};

/// Why a trial whose result is out of bounds ends the lane.
std::string why_diverged(Present& now, const Trial& trial) {
  const std::string what = now.model.variables().places().empty() ? "a position or velocity"
                           : now.model.size() == 0                ? "a variable"
                                                                  : "a position, a velocity or a variable";
  if (std::isfinite(ode::max_norm(trial.u))) return what + " grew past 1e100";
  const bool looked_outside = now.method.leaves_its_step && !now.dynamics.typed().formulas().empty();
  return what + " stopped being a finite number" +
         (looked_outside
              ? "; this method asks for the force before and after its own step, where it may have no value"
              : "");
}

/// The method's own reason, unless the equation has no value here or just ahead.
const char* why_stalled(Present& now, const char* failure) {
  const double moment = tolerances::probe * now.settings.dt;
  if (std::isnan(ode::max_norm(now.slope().du)))
    return "a rate or a force is not a number here, as 0/0 or sqrt(-1) is not";
  ode::Vector ahead;
  physics::Slope slope;
  now.system.evaluate(ahead = now.state.u + moment * now.slope().du, now.state.t + moment, slope);
  return std::isnan(ode::max_norm(slope.du))
             ? "any step from here leads to where a rate or a force is not a number, as sqrt(-1) is not"
             : failure;
}

/// True if that changed anything.
bool round_to_single(ode::Vector& u) {
  bool changed = false;
  for (double& value : u) {
    const double rounded = static_cast<float>(value);
    changed = changed || rounded != value;
    value = rounded;
  }
  return changed;
}

}  // namespace

bool Lane::step(double until, Passage* passage) {
  if (until != now_.until) until_slack_ = now_.slack(until);
  now_.until = until;
  if (!running() || arrived()) return false;
  // A run that can never arrive still gets a million steps: the user may only want to see it diverge.
  if (until + settings().dt == until && std::isfinite(until) && !method().adaptive() &&
      state().counts.steps > 1'000'000)
    stall("the step is too small ever to reach the end of the run");
  now_.rejected.clear();
  now_.halvings = 0;
  for (int starts = 0; running() && !arrived(); ++starts) {
    plan(until, until_slack_);
    if (!now_.sources.empty()) plan_to_first_stop();
    if (starts > tolerances::most_firings) {
      stall("events follow each other in no time");
    } else if (!now_.state.settled) {
      settle();
    } else if (!arrived() && find_step() && running()) {
      accept(passage);
      return true;
    }
  }
  return now_.state.finished;
}

/// Makes trials until one stands. False if the lane has ended, or must plan afresh.
[[gnu::always_inline]] inline bool Lane::find_step() {
  if (method().adaptive() || !now_.sources.empty()) saved_memory_ = state().memory;
  wanted_ = next_h();
  std::optional<Landing> landing;
  while (makes_headway()) {
    trial_.clear_results();
    Verdict verdict = integrate();
    if (verdict.kind != Verdict::clear) {
      verdict = excuse(verdict);
    } else {
      for (const auto& source : now_.sources) {
        verdict |= source->judge(trial_);
        if (verdict.kind > Verdict::late) break;
      }
    }
    if (!landing && verdict.kind <= Verdict::landed) return true;
    if (!landing) landing.emplace(settings().dt);
    verdict = landing->weigh(trial_, verdict);
    if (verdict.kind <= Verdict::landed) return true;
    if (!reject(verdict, landing->failure())) return false;
  }
  return false;
}

/// True if another trial is to follow.
bool Lane::reject(const Verdict& verdict, const char* failure) {
  now_.state.memory = saved_memory_;
  if (verdict.kind == Verdict::stop && running()) {
    failure != nullptr ? now_.stop(Status::stalled, why_stalled(now_, failure))
                       : now_.stop(Status::diverged, why_diverged(now_, trial_));
  }
  if (verdict.kind >= Verdict::again) return false;
  ++now_.state.counts.rejected;
  if (verdict.kind == Verdict::shorten) wanted_ = verdict.h;
  trial_.h = verdict.h;
  trial_.end = state().t + verdict.h;
  trial_.whole = false;
  return true;
}

/// An event may be to blame if the method has no result, or its steps have dwindled to nothing.
Verdict Lane::excuse(Verdict verdict) {
  const bool failed = verdict.kind == Verdict::stop;
  if (!failed && trial_.h >= tolerances::due_within(trial_.instant(), settings().dt)) return verdict;
  Verdict excuse;
  for (const auto& source : now_.sources) excuse |= source->excuse(trial_);
  if (excuse.kind == Verdict::again) saved_memory_.forget();
  trial_.failed = failed;
  return excuse.kind == Verdict::again || (excuse.kind >= Verdict::late && failed) ? excuse : verdict;
}

[[gnu::always_inline]] inline void Lane::accept(Passage* passage) {
  LaneState& state = now_.state;
  if (!trial_.exchange && now_.system.exchanges_energy())
    trial_.exchange = now_.ledger.over(now_.curve(trial_));
  if (passage != nullptr) {
    const Curve curve = now_.curve(trial_);
    passage->end = curve.u1;
    passage->start_slope = curve.f0;
    passage->end_slope = curve.f1;
  }
  state.u.swap(trial_.u);
  if (trial_.slope_known) {
    now_.known_slope.du.swap(trial_.slope.du);
    now_.known_slope.tally = trial_.slope.tally;
  }
  now_.slope_known = trial_.slope_known;
  model().variables().from_state(state.u, state.variables);
  state.t = trial_.end;
  state.grid = trial_.whole ? LaneState::TimeGrid{state.grid.origin, state.grid.steps + 1}
                            : LaneState::TimeGrid{state.t, 0};
  state.last_h = trial_.h;
  if (method().adaptive()) state.next_h = wanted_;
  if (trial_.exchange) {
    state.dissipated += trial_.exchange->dissipated;
    state.work += trial_.exchange->work;
  }
  ++state.counts.steps;
  now_.halvings = trial_.halvings;

  for (const auto& source : now_.sources) {
    if (state.status == Status::ok) source->respond(trial_);
  }
  if (!now_.sources.empty()) settle();
  if (settings().precision == scene::Precision::single) {
    // Rules and contacts work in full precision, and a slope kept for the next step is from before rounding.
    if (round_to_single(state.u)) now_.slope_known = false;
    model().variables().from_state(state.u, state.variables);
    if (!method().remembers()) state.memory.forget();
  }
  now_.sizes.follow();
}

void Lane::settle() {
  do {
    now_.jumped = !std::exchange(now_.state.settled, true);
    for (const auto& source : now_.sources) {
      if (running()) source->settle();
    }
  } while (!now_.state.settled && running() && makes_headway());
  if (now_.jumped) now_.sizes.follow();
}

/// Sets up the first trial of a step.
[[gnu::always_inline]] inline void Lane::plan(double until, double slack) {
  const double h = next_h();
  const bool whole = !method().adaptive();
  const double end = whole ? state().grid.origin + (state().grid.steps + 1) * h : state().t + h;
  const bool is_cut = end > until + slack;
  trial_.h = is_cut ? until - state().t : h;
  trial_.end = end < until - slack ? end : until;
  trial_.whole = whole && !is_cut;
  trial_.halvings = 0;
  trial_.seeking = trial_.last_chance = false;
  equation_.set_end(until, 2 * slack);
}

void Lane::plan_to_first_stop() {
  for (const auto& source : now_.sources) {
    // A last stage may round to just past the end.
    const double end = std::min(trial_.end + now_.slack(trial_.end) / 2, now_.until);
    if (const double stop = source->next_stop(end); stop < end) plan(stop, now_.slack(stop));
  }
}

/// `stop` if the trial has no usable result.
[[gnu::always_inline]] inline Verdict Lane::integrate() {
  const LaneState& state = now_.state;
  trial_.u.resize(state.u.size());
  if (!(trial_.end > state.t) || !std::isfinite(trial_.end)) {
    trial_.failure = "the step has become too small to move time on";
    return {Verdict::stop};
  }
  if (trial_.seeking && !method().adaptive() && trial_.h < tolerances::hop * settings().dt) {
    trial_.u = state.u + trial_.h * now_.slope().du;
    now_.state.memory.forget();
  } else {
    if (now_.system.exchanges_energy()) now_.slope();
    if (now_.slope_known && state.holds.empty())
      now_.dynamics.remember_slope(state.u, state.t, now_.known_slope);
    equation_.set_system(now_.system.as_needed());
    const std::uint64_t evaluations = equation_.evaluations();
    const ode::Outcome outcome =
        integrator_->step(equation_, state.u, state.t, trial_.h, trial_.u, now_.state.memory);
    now_.state.counts.evaluations += equation_.evaluations() - evaluations;
    now_.dynamics.forget_slope();
    if (method().adaptive()) {
      if (const Verdict verdict = control_error(outcome.failure ? HUGE_VAL : outcome.error); verdict.kind)
        return verdict;
    }
    trial_.failure = outcome.failure;
  }
  now_.dynamics.carry(trial_.u, trial_.end);
  if (settings().precision == scene::Precision::single) round_to_single(trial_.u);
  const bool usable = trial_.failure == nullptr && ode::all_within(trial_.u, tolerances::largest_value);
  return {usable ? Verdict::clear : Verdict::stop};
}

double Lane::error_of_events(ode::ConstSpan estimate, ode::ConstSpan other) {
  error_ = ode::as_sum(estimate) - other;
  const physics::Heading end(estimate, error_, trial_.end, state().variables, 0);
  double error = 0;
  for (const auto& source : now_.sources) error = std::fmax(error, source->error(end));
  return error;
}

Verdict Lane::control_error(double error) {
  const double proposal = ode::next_step_size(trial_.h, error, method().estimate_order);
  if (!(error <= 1)) {
    now_.note_rejection(trial_, {.cause = Rejection::error, .value = error}, std::nullopt);
    return {Verdict::shorten, proposal};
  }
  // The next step grows only from a whole one that stands, and not after a failure.
  const bool is_first = trial_.h == next_h();
  if (is_first || trial_.h == wanted_) wanted_ = is_first ? proposal : std::min(wanted_, proposal);
  if (!is_first) wanted_ = std::min(wanted_, next_h());
  return {};
}

[[gnu::always_inline]] inline bool Lane::makes_headway() {
  LaneState& state = now_.state;
  // To an adaptive method dt is only a first guess, and may be longer than the whole run.
  const double dt = settings().dt;
  const double fair_way =
      method().adaptive() ? 1e-3 * std::min({dt, 1.0, now_.until - model().scene().start}) : dt / 2;
  if (++state.headway.at(state.t, fair_way) <= tolerances::most_trials_without_headway) return true;
  stall("a million trial steps in a row got almost nowhere");
  return false;
}

void Lane::stall(std::string_view why) { now_.stop(Status::stalled, why); }

Lane::Lane(const std::shared_ptr<const physics::Model>& model, const scene::Lane& settings)
    : Lane(model, settings, resolve_method(model->scene(), settings.method)) {}

Lane::Lane(std::shared_ptr<const physics::Model> model, scene::Lane settings, integrators::Method method)
    : now_(std::move(model), std::move(settings), std::move(method)),
      equation_(now_.dynamics),
      options_{now_.sizes.tolerance(), now_.settings.corrections, now_.settings.iterations} {
  static_assert(scene::Lane::until_converged == ode::Options::until_converged);
  if (now_.settings.track) now_.sources.push_back(track_events(now_));
  for (const auto make : make_sources) {
    if (auto source = now_.settings.track ? nullptr : make(now_)) now_.sources.push_back(std::move(source));
  }
  ode::Options own = options_;
  if (now_.method.adaptive() && !now_.sources.empty() && !now_.settings.absolute_tolerance)
    own.tolerance.elsewhere = std::bind_front(&Lane::error_of_events, this);
  integrator_ = now_.method.make(own);
  now_.dynamics.carry(now_.state.u, state().t);
  for (const auto& source : now_.sources) source->enter(true);
  now_.disturb();
  now_.state.initial_energy = now_.energy();
  for (const auto& source : now_.sources) source->begin();
  now_.sizes.follow();
}

void Lane::run_until(double t) {
  while (step(t)) continue;
}

void Lane::restore(const LaneState& state) {
  now_.state = state;
  now_.events.clear();
  now_.dynamics.set_inactive(state.inactive);
  now_.dynamics.set_variables(state.variables);
  now_.dynamics.typed().load_sides(state.switches);
  now_.slope_known = false;
  now_.sizes.follow();
}

void Lane::take_over(LaneState state, double energy_before) {
  state.support = {};
  state.settled = false;
  state.grid = {state.t, 0};
  state.headway = {state.t, 0};
  state.switches.clear();
  std::erase_if(state.holds, [&](const Hold& hold) { return hold.is_switch || !settings().cautions; });
  if (!method().adaptive()) state.next_h = 0;
  state.inactive.taut.clear();
  restore(state);
  now_.dynamics.carry(now_.state.u, state.t);
  for (const auto& source : now_.sources) source->enter(false);
  now_.disturb();
  // A flow's energy is only a number to watch: nothing does work on a tracer.
  if (!model().is_flow()) now_.state.work += now_.energy() - energy_before;
}

void Lane::start_afresh() {
  now_.state.initial_energy = now_.energy();
  now_.state.dissipated = now_.state.work = 0;
  now_.state.counts = {};
}

ode::System& Lane::system() {
  if (!state().settled) settle();
  return now_.system.as_needed();
}

const ode::Vector& Lane::slope() {
  system();
  return now_.slope().du;
}

Energy Lane::energy() {
  const physics::Tally& tally = now_.slope().tally;
  return {state().initial_energy, now_.energy(),      tally.kinetic,
          tally.potential,        state().dissipated, state().work};
}

Vec3 Lane::velocity(std::size_t i) {
  const bool in_state = model().layout().node(i).second_order();
  return in_state ? model().velocity(state().u, i) : model().positions(now_.slope().du)[i];
}

Vec3 Lane::acceleration(std::size_t i) {
  return model().velocity(now_.slope().du, i) + state().support.pile.push_on(i);
}

void Lane::show(physics::Scope& scope, const Moment& moment) {
  scope.load_variables(moment.variables);
  now_.dynamics.show(scope, moment.u, moment.t);
}

std::vector<std::string> Lane::sticking(const LaneState& state) {
  std::vector<std::string> texts;
  for (const Hold& hold : state.holds) {
    const std::string& text = hold.is_switch ? now_.dynamics.typed().switches()[hold.which].text
                                             : model().scene().cautions[hold.which].expression;
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
  return texts;
}

}  // namespace phasebox::step
